/** Receives one line of the `-v` trace. Whoever supplies it adds the time and masks secrets. */
export type Trace = (line: string) => void;
