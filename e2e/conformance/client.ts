// What the suite starts for each scenario. It hands the scenario to the test, where Foyer's core is already loaded.
import { connect } from "node:net";
import { json } from "node:stream/consumers";

const { CONFORMANCE_PORT, MCP_CONFORMANCE_SCENARIO: name, MCP_CONFORMANCE_CONTEXT: context = "{}" } = process.env;
const socket = connect(Number(CONFORMANCE_PORT), "127.0.0.1");
socket.end(JSON.stringify({ name, url: process.argv.at(-1), context: JSON.parse(context) }));
const { failure } = (await json(socket)) as { failure?: string };
if (failure !== undefined) {
  console.error(failure);
  process.exitCode = 1;
}
