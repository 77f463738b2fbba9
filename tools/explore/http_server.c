#include "explore/http_server.h"

#include "base/memory.h"
#include "explore/page_html.h"

#include <arpa/inet.h>
#include <errno.h>
#include <microhttpd.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/random.h>
#include <unistd.h>

#if MHD_VERSION < 0x00097002
typedef int mhd_result;
#else
typedef enum MHD_Result mhd_result;
#endif

enum { SECRET_DIGITS = 32, MOST_CONNECTIONS = 128, IDLE_SECONDS = 30, HTTP_PORT = 80 };

struct http_server {
    struct explorer *explorer;
    struct tasks *tasks;
    struct MHD_Daemon *daemon;
    unsigned port;
    char token[SECRET_DIGITS + 1];
    char address[sizeof "http://127.0.0.1:65535//" + SECRET_DIGITS];
    struct buffer page, policy;
    _Atomic bool has_told_of_fault;
};

/* ---- Responses ---- */

static mhd_result respond(const struct http_server *server, struct MHD_Connection *connection,
                          unsigned status, const char *type, struct MHD_Response *response)
{
    if (!response)
        return MHD_NO;
    bool is_page = strcmp(type, "application/json") != 0;
    const char *const headers[][2] = {
        {"Content-Type", type},
        {"Content-Security-Policy",
         is_page ? server->policy.bytes : "default-src 'none'; frame-ancestors 'none'"},
        {"Referrer-Policy", "no-referrer"},
        {"X-Content-Type-Options", "nosniff"},
        {"Cross-Origin-Resource-Policy", "same-origin"},
        {"Cache-Control", "no-store"},
        {"Allow", "GET, HEAD"},
    };
    mhd_result result = MHD_YES;
    for (size_t i = 0; i < COUNT_OF(headers) && result == MHD_YES; i++)
        result = MHD_add_response_header(response, headers[i][0], headers[i][1]);
    if (result == MHD_YES)
        result = MHD_queue_response(connection, status, response);
    MHD_destroy_response(response);
    return result;
}

/* Takes over the text. If memory ran out, the connection is closed instead. */
static mhd_result send_json(const struct http_server *server, struct MHD_Connection *connection,
                            unsigned status, struct buffer text)
{
    struct MHD_Response *response =
        text.failed || !text.size
            ? NULL
            : MHD_create_response_from_buffer(text.size, text.bytes, MHD_RESPMEM_MUST_FREE);
    if (!response)
        buffer_free(&text);
    return respond(server, connection, status, "application/json", response);
}

static mhd_result refuse(const struct http_server *server, struct MHD_Connection *connection,
                         unsigned status, const char *why)
{
    record_failure("%s", why);
    return send_json(server, connection, status, error_answer());
}

/* ---- Requests ---- */

static bool names_this_server(const struct http_server *server, const char *host)
{
    static const char *const names[] = {"127.0.0.1", "localhost"};
    for (size_t i = 0; host && i < COUNT_OF(names); i++) {
        char with_port[sizeof "127.0.0.1:65535"];
        snprintf(with_port, sizeof with_port, "%s:%u", names[i], server->port);
        if (strcasecmp(host, with_port) == 0 ||
            (server->port == HTTP_PORT && strcasecmp(host, names[i]) == 0))
            return true;
    }
    return false;
}

/* What follows "/TOKEN" in the path, or NULL. Its time tells nothing of how much was right. */
static const char *after_token(const struct http_server *server, const char *path)
{
    if (*path++ != '/' || strlen(path) < SECRET_DIGITS)
        return NULL;
    unsigned differences = 0;
    for (size_t i = 0; i < SECRET_DIGITS; i++)
        differences |= (unsigned char)(path[i] ^ server->token[i]);
    return differences ? NULL : path + SECRET_DIGITS;
}

static mhd_result take_parameter(void *question, enum MHD_ValueKind kind, const char *name,
                                 const char *value)
{
    (void)kind;
    return !*name || question_set(question, name, value ? value : "") ? MHD_YES : MHD_NO;
}

static mhd_result answer(struct http_server *server, struct MHD_Connection *connection,
                         const struct question_kind *kind)
{
    static const unsigned statuses[] = {[REPLY_ANSWER] = MHD_HTTP_OK,
                                        [REPLY_PROGRESS] = MHD_HTTP_ACCEPTED,
                                        [REPLY_ERROR] = MHD_HTTP_BAD_REQUEST};
    struct question question = NEW_QUESTION;
    MHD_get_connection_values(connection, MHD_GET_ARGUMENT_KIND, take_parameter, &question);
    struct reply reply = has_failed() || !check_question(server->explorer, &question)
                             ? (struct reply){REPLY_ERROR, error_answer()}
                             : tasks_ask(server->tasks, kind, &question);
    question_free(&question);

    /* Only now, so that it covers all that was read for the answer. */
    if (catalogue_is_sound(&server->explorer->catalogue))
        return send_json(server, connection, statuses[reply.kind], reply.text);
    buffer_free(&reply.text);
    if (!atomic_exchange(&server->has_told_of_fault, true))
        notice("%s", failure_text());
    return send_json(server, connection, MHD_HTTP_CONFLICT, error_answer());
}

static mhd_result route(struct http_server *server, struct MHD_Connection *connection,
                        const char *path, const char *method)
{
    const char *host = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Host");
    const char *rest = after_token(server, path);
    if (!names_this_server(server, host) || !rest)
        return refuse(server, connection, MHD_HTTP_FORBIDDEN,
                      "use the whole address that ts-explore printed");
    if (strcmp(method, "GET") != 0 && strcmp(method, "HEAD") != 0)
        return refuse(server, connection, MHD_HTTP_METHOD_NOT_ALLOWED, "only GET is answered");
    if (strcmp(rest, "/") == 0)
        return respond(server, connection, MHD_HTTP_OK, "text/html; charset=utf-8",
                       MHD_create_response_from_buffer(server->page.size, server->page.bytes,
                                                       MHD_RESPMEM_PERSISTENT));
    const struct question_kind *kind = *rest == '/' ? question_kind_named(rest + 1) : NULL;
    if (kind)
        return answer(server, connection, kind);
    return refuse(server, connection, MHD_HTTP_NOT_FOUND,
                  *rest ? "there is no such page" : "the address must end in a slash");
}

static mhd_result take_request(void *server, struct MHD_Connection *connection, const char *path,
                               const char *method, const char *version, const char *body,
                               size_t *body_size, void **state)
{
    (void)version;
    (void)body;
    /* The first call comes before any body. To respond then would close the connection. */
    if (!*state && strcmp(method, "GET") == 0) {
        *state = server;
        return MHD_YES;
    }
    if (*body_size)
        return MHD_NO;
    struct failure failure = {0};
    use_failure_record(&failure);
    mhd_result result = route(server, connection, path, method);
    use_failure_record(NULL);
    return result;
}

/* ---- Starting and stopping ---- */

static bool make_secret(char text[SECRET_DIGITS + 1])
{
    unsigned char bytes[SECRET_DIGITS / 2];
    if (getentropy(bytes, sizeof bytes) != 0)
        return fail("cannot make a random token: %s", strerror(errno));
    for (size_t i = 0; i < sizeof bytes; i++)
        snprintf(text + 2 * i, 3, "%02x", bytes[i]);
    return true;
}

/* The library could do this, but would not say why it failed. Returns -1 on failure. */
static int listen_on(unsigned *port)
{
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons((uint16_t)*port),
                                  .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (listener >= 0 &&
        setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
        bind(listener, (struct sockaddr *)&address, size) == 0 &&
        listen(listener, SOMAXCONN) == 0 &&
        getsockname(listener, (struct sockaddr *)&address, &size) == 0) {
        *port = ntohs(address.sin_port);
        return listener;
    }
    record_failure("cannot listen on 127.0.0.1:%u: %s; %s", *port, strerror(errno),
                   *port ? "leave out --port to take any that is free"
                         : "-o FILE.html needs no server");
    if (listener >= 0)
        close(listener);
    return -1;
}

static bool start_daemon(struct http_server *server)
{
    int listener = listen_on(&server->port);
    if (listener < 0)
        return false;
    server->daemon =
        MHD_start_daemon(MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_THREAD_PER_CONNECTION | MHD_USE_ITC,
                         0, NULL, NULL, take_request, server, MHD_OPTION_LISTEN_SOCKET, listener,
                         MHD_OPTION_CONNECTION_LIMIT, (unsigned)MOST_CONNECTIONS,
                         MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS, MHD_OPTION_END);
    return server->daemon || fail("cannot start the server");
}

struct http_server *http_start(struct explorer *explorer, struct tasks *tasks, uint16_t port)
{
    struct http_server *server = allocate(1, sizeof *server);
    if (!server)
        return NULL;
    *server = (struct http_server){explorer, tasks, .port = port};
    char nonce[SECRET_DIGITS + 1];
    if (make_secret(server->token) && make_secret(nonce) &&
        append_page(&server->page, nonce, NULL)) {
        append_page_policy(&server->policy, nonce, true);
        if (*buffer_text(&server->policy) && start_daemon(server)) {
            snprintf(server->address, sizeof server->address, "http://127.0.0.1:%u/%s/",
                     server->port, server->token);
            return server;
        }
    }
    http_stop(server);
    return NULL;
}

const char *http_address(const struct http_server *server)
{
    return server->address;
}

void http_stop(struct http_server *server)
{
    if (!server)
        return;
    if (server->daemon)
        MHD_stop_daemon(server->daemon);
    buffer_free(&server->page);
    buffer_free(&server->policy);
    free(server);
}
