// The source of a page that ts-explore serves.

import { Failure, Refusal, reportProgress } from "./frames.js";

const STILL_WORKING = 202;
const BAD_REQUEST = 400;

/** @param {string} address */
async function get(address) {
    try {
        const response = await fetch(address);
        return { status: response.status, body: await response.json() };
    } catch {
        throw new Failure(
            "ts-explore no longer answers",
            "Start it again, and open the new address. Add the part of this one from # to get this view back.",
        );
    }
}

/** @type {import("./protocol.d.ts").Source} */
export const server = {
    limit: () => undefined,

    async ask(name, parameters, isWanted) {
        const query = new URLSearchParams();
        for (const [key, value] of Object.entries(parameters))
            if (value !== undefined) query.set(key, String(value));
        try {
            do {
                const { status, body } = await get(`${name}?${query}`);
                if (status === 200) return body;
                if (status === BAD_REQUEST) throw new Refusal(body.error);
                if (status !== STILL_WORKING)
                    throw new Failure("This trace cannot be shown", body.error);
                reportProgress(query, body);
            } while (isWanted());
            return undefined;
        } finally {
            reportProgress(query);
        }
    },
};
