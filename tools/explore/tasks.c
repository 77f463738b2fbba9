#include "explore/tasks.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    WAIT_MILLISECONDS = 150,
    EXPIRY_MILLISECONDS = 3000,
    BROWSER_MILLISECONDS = 60000, /* that a browser may take to start */
    KEEP_MILLISECONDS = 600000,   /* for the answer to slow work, in case the page is reloaded */
    MOST_QUICK_TASKS = 32,
    MOST_SLOW_TASKS = 4
};

struct task {
    struct task *next;
    struct tasks *tasks;
    const struct question_kind *kind;
    struct question question;
    struct work work;
    pthread_t thread;

    /* Under the lock. */
    int64_t expires;
    unsigned waiting;
    bool has_ended;
    struct reply reply;
};

struct tasks {
    struct explorer *explorer;
    pthread_mutex_t lock;
    pthread_cond_t task_ended;
    struct task *first;
};

struct tasks *tasks_new(struct explorer *explorer)
{
    struct tasks *tasks = allocate(1, sizeof *tasks);
    if (tasks)
        *tasks =
            (struct tasks){explorer, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, NULL};
    return tasks;
}

static void *run_task(void *argument)
{
    struct task *task = argument;
    struct failure failure = {0};
    struct reply reply = {REPLY_ANSWER, {0}};
    use_failure_record(&failure);
    if (task->kind->is_slow)
        lower_thread_priority();
    if (!answer_question(task->tasks->explorer, task->kind->write, &task->question, &task->work,
                         &reply.text))
        reply = (struct reply){REPLY_ERROR, error_answer()};
    use_failure_record(NULL);

    pthread_mutex_lock(&task->tasks->lock);
    task->reply = reply;
    task->has_ended = true;
    pthread_cond_broadcast(&task->tasks->task_ended);
    pthread_mutex_unlock(&task->tasks->lock);
    return NULL;
}

/* ---- With the lock held ---- */

static struct task *find_task(struct tasks *tasks, const struct question_kind *kind,
                              const struct question *question)
{
    struct task *task = tasks->first;
    while (task && (task->kind != kind || task->work.is_abandoned ||
                    !same_question(&task->question, question)))
        task = task->next;
    return task;
}

static bool has_room(const struct tasks *tasks, bool is_slow)
{
    size_t running = 0;
    for (const struct task *task = tasks->first; task; task = task->next)
        running += !task->has_ended && task->kind->is_slow == is_slow;
    return running < (is_slow ? MOST_SLOW_TASKS : MOST_QUICK_TASKS);
}

/* NULL if it cannot start yet. */
static struct task *start_task(struct tasks *tasks, const struct question_kind *kind,
                               struct question *question)
{
    struct task *task = has_room(tasks, kind->is_slow) ? allocate(1, sizeof *task) : NULL;
    if (!task)
        return NULL;
    *task = (struct task){tasks->first, tasks, kind, *question, .work.is_served = true};
    if (pthread_create(&task->thread, NULL, run_task, task) != 0) {
        free(task);
        return NULL;
    }
    question->column = question->where = NULL;
    return tasks->first = task;
}

static void free_expired(struct tasks *tasks)
{
    const int64_t now = coarse_milliseconds();
    for (struct task **link = &tasks->first, *task; (task = *link);) {
        if (!task->waiting && task->expires <= now)
            task->work.is_abandoned = true;
        if (!task->work.is_abandoned || !task->has_ended) {
            link = &task->next;
            continue;
        }
        *link = task->next;
        pthread_join(task->thread, NULL);
        question_free(&task->question);
        buffer_free(&task->reply.text);
        free(task);
    }
}

static struct reply progress_reply(const char *doing, uint64_t done, uint64_t total)
{
    struct json json;
    if (json_begin(&json)) {
        json_object(&json, NULL);
        json_real(&json, "progress", total ? fmin(1, (double)done / (double)total) : NAN);
        json_text(&json, "doing", doing ? doing : "Working");
        json_end_object(&json);
        json.text.failed = !json_finish(&json);
    }
    return (struct reply){REPLY_PROGRESS, json.text};
}

static struct reply await_task(struct tasks *tasks, struct task *task)
{
    const struct timespec deadline = time_after(WAIT_MILLISECONDS);
    task->waiting++;
    while (!task->has_ended &&
           pthread_cond_timedwait(&tasks->task_ended, &tasks->lock, &deadline) == 0)
        continue;
    task->waiting--;
    if (!task->has_ended) {
        task->expires = coarse_milliseconds() + EXPIRY_MILLISECONDS;
        return progress_reply(task->work.doing, task->work.done, task->work.total);
    }
    bool is_kept = task->kind->is_kept && task->reply.kind == REPLY_ANSWER;
    task->expires = is_kept ? coarse_milliseconds() + KEEP_MILLISECONDS : 0;
    struct reply reply = {task->reply.kind, {0}};
    if (is_kept || task->waiting) {
        buffer_append(&reply.text, task->reply.text.bytes, task->reply.text.size);
        return reply;
    }
    reply.text = task->reply.text;
    task->reply.text = (struct buffer){0};
    free_expired(tasks);
    return reply;
}

/* ---- For callers ---- */

struct reply tasks_ask(struct tasks *tasks, const struct question_kind *kind,
                       struct question *question)
{
    pthread_mutex_lock(&tasks->lock);
    struct task *task = find_task(tasks, kind, question);
    task = task ? task : start_task(tasks, kind, question);
    struct reply reply =
        task ? await_task(tasks, task) : progress_reply("Waiting for other work", 0, 0);
    pthread_mutex_unlock(&tasks->lock);
    if (!task)
        usleep(WAIT_MILLISECONDS * 1000);
    return reply;
}

void tasks_anticipate(struct tasks *tasks, const struct question_kind *kind,
                      struct question *question)
{
    pthread_mutex_lock(&tasks->lock);
    struct task *task = start_task(tasks, kind, question);
    if (task)
        task->expires = coarse_milliseconds() + BROWSER_MILLISECONDS;
    pthread_mutex_unlock(&tasks->lock);
}

void tasks_expire(struct tasks *tasks)
{
    pthread_mutex_lock(&tasks->lock);
    free_expired(tasks);
    pthread_mutex_unlock(&tasks->lock);
}

void tasks_free(struct tasks *tasks)
{
    if (!tasks)
        return;
    pthread_mutex_lock(&tasks->lock);
    for (struct task *task = tasks->first; task; task = task->next)
        task->work.is_abandoned = true;
    for (free_expired(tasks); tasks->first; free_expired(tasks))
        pthread_cond_wait(&tasks->task_ended, &tasks->lock);
    pthread_mutex_unlock(&tasks->lock);
    free(tasks);
}
