let hasRun = false;

export const noteEntry = (): void => void (hasRun = true);

/** Whether this process runs `routes.entry`, whose services must then never be made a second time. */
export const isUnderEntry = (): boolean => hasRun;
