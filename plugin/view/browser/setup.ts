/** What php/src/Page.php tells the script. */
interface Setup {
  api: string;
  /** Null for a user who may manage no task. */
  editorApi: string | null;
  /** The address of the code editor's script. */
  codeEditor: string;
  /** The user is an administrator, and the wizard's guard could not be installed. */
  unguarded: boolean;
  token: string;
  dark: boolean;
  /** The agent on whose tab the page is drawn. */
  agent: string | null;
  /** Null for a user who may not change the menu. */
  inMenu: boolean | null;
}

export const host = document.getElementById('playwright-transactions') as HTMLElement;

export const setup: Setup = JSON.parse(host.dataset.setup as string);
