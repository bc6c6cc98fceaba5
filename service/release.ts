/** The package's version. Processes of different releases do not work together, since what they exchange may differ. */
export const RELEASE = '0.1.0';
