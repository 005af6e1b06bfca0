// Answers the array of requests on standard input, for the Rust test of the recorded cases.

import { json } from "node:stream/consumers";

import { ask } from "./module";

const answers = [];
for (const request of (await json(process.stdin)) as object[]) answers.push(await ask(request));
process.stdout.write(JSON.stringify(answers));
