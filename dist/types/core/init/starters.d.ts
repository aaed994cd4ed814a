export interface Starter {
    path: string;
    text: string;
}
/** `host` is where the actions are, for a runner that would look elsewhere. */
export declare function githubStarter(defaultBranch?: string, host?: string): Starter;
export declare function gitlabStarter(): Starter;
