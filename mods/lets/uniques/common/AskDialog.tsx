/** The dialog for a question to Claude. It keeps its text after Esc. */
import { useEffect, useRef, useState } from "react";

interface AskDialogProps {
  /** What the question is about. The dialog is open while there is a subject. */
  subject: string | null;
  examples: string[];
  onAsk(question: string): void;
  onClose(): void;
}

export function AskDialog({ subject, examples, onAsk, onClose }: AskDialogProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  const [text, setText] = useState("");
  useEffect(() => {
    if (subject === null) dialog.current?.close();
    else if (!dialog.current?.open) dialog.current?.showModal();
  }, [subject]);

  function ask(question: string): void {
    if (!question.trim()) return;
    onAsk(question.trim());
    if (question === text) setText("");
    onClose();
  }

  return (
    <dialog ref={dialog} className="lets-card ask" aria-label="Ask Claude" onClose={onClose}>
      <label className="lets-field">
        Ask Claude about {subject}
        <textarea
          rows={3}
          value={text}
          onChange={(event) => setText(event.target.value)}
          onKeyDown={(event) => {
            if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
            event.preventDefault();
            ask(text);
          }}
        />
      </label>
      <div className="lets-row">
        {examples.map((example) => (
          <button key={example} type="button" className="lets-btn lets-btn-sm" onClick={() => ask(example)}>
            {example}
          </button>
        ))}
      </div>
      <footer>
        <button type="button" className="lets-btn lets-btn-ghost" onClick={onClose}>
          Cancel
        </button>
        <button
          type="button"
          className="lets-btn lets-btn-primary"
          disabled={!text.trim()}
          title={text.trim() ? undefined : "Type a question first"}
          onClick={() => ask(text)}
        >
          Ask Claude
        </button>
      </footer>
    </dialog>
  );
}
