/** The shell on this page: what the companion offers, and the questions that go to Claude. */
import { Shell, type Suggestion } from "@lets/shell";
import { askClaude, deliver } from "../common/window";
import { board, selection, useBoard } from "./board";
import { clearOf, frame } from "./camera";
import { addImage, connectSelection, startNode, tidy } from "./edits";
import { lets, selected, snapshot } from "./link";

export function ask(question: string): void {
  const { ids, labels } = selected();
  askClaude(shell, "graph.ask", question, { selection: ids, labels, graph: snapshot() });
}

export const sendToClaude = () => deliver(shell, "graph.export", { graph: snapshot() });

/** Questions that fit what is selected. */
export function questions(): string[] {
  const { graph, selectedNodes } = board();
  if (!graph.nodes.length) return ["Sketch what we are working on", "Map this project"];
  if (!selectedNodes.size) return ["What is missing?", "Find the weak spots", "Sum this up"];
  if (selectedNodes.size === 1) return ["Break this down", "Explain this", "What could go wrong here?"];
  return ["How do these relate?", "Compare these"];
}

function quickSuggestions(): Suggestion[] {
  const { nodes } = board().graph;
  const [first, second] = selection();
  const actions = [
    second
      ? { id: "connect", label: "Connect these", run: connectSelection }
      : {
          id: "add",
          label: first ? "Add a connected node" : "Add a node",
          run: () => startNode("idea", { parent: first?.id }),
        },
    { id: "tidy", label: "Tidy up", run: () => tidy("tree") },
    { id: "fit", label: "Show everything", run: () => frame(nodes) },
  ];
  const asks = questions().map((label, index) => ({
    id: `ask-${index}`,
    label,
    hint: "ask",
    run: () => ask(label),
  }));
  return [...actions.slice(0, nodes.length > 1 ? undefined : 1), ...asks];
}

export const shell = Shell.mount(lets, {
  entity: { visible: true },
  quickSuggestions,
  context({ target }) {
    const { ids, labels } = selected();
    const node =
      target instanceof Element ? target.closest("[data-node]")?.getAttribute("data-node") : undefined;
    return { selection: ids, labels, node };
  },
});

shell.onMedia((media) => media.componentId || addImage(media));
shell.onInline((card) => {
  const alive = board().cards.filter((other) => shell.components.get(other.id) === other);
  useBoard.setState({ cards: [...alive, card] });
});

const chat = shell.root.querySelector(".lets-chat") as HTMLElement;
const chatToggles = new MutationObserver(() => shell.chat.isOpen && clearOf(chat, board().graph.nodes));
chatToggles.observe(shell.root, { attributeFilter: ["data-chat"] });
