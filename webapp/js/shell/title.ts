/** The tab's title: "(2) board · talkboard". */
const parts = { count: 0, board: "" };

function show(): void {
  const count = parts.count > 0 ? `(${parts.count}) ` : "";
  document.title = count + (parts.board ? `${parts.board} · talkboard` : "talkboard");
}

export function setTitleBoard(board: string): void {
  parts.board = board;
  show();
}

/** How many things need the user. */
export function setTitleCount(count: number): void {
  parts.count = count;
  show();
}
