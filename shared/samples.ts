/** The names under which `servers.addSamples` adds the sample workspace. */
export const SAMPLE_SERVERS = ["tracker", "orders", "logs"];
