import { X } from "lucide-react";
import { Dialog as Radix } from "radix-ui";
import { type ReactNode, useState } from "react";
import { create } from "zustand";
import { useAction } from "./action";
import { Boundary } from "./Boundary";
import { Button, IconButton } from "./Button";
import { Problem } from "./Status";

const useShown = create<{ dialog: ReactNode; serial: number }>(() => ({ dialog: null, serial: 0 }));

/** Show an element that draws a `Dialog` or a `Confirm`, in place of any other shown this way. */
export function showDialog(dialog: ReactNode): void {
  useShown.setState(({ serial }) => ({ dialog, serial: serial + 1 }));
}

export function closeDialog(): void {
  showDialog(null);
}

export function DialogHost() {
  const { dialog, serial } = useShown();
  return (
    <Boundary key={serial} instead={(notice) => <Dialog title="This dialog cannot open">{notice}</Dialog>}>
      {dialog}
    </Boundary>
  );
}

/** A dialog's `onCloseAutoFocus`: focus goes back to what had it, unless something else has taken it. */
export function useFocusReturn(): (event: Event) => void {
  const [opener] = useState(document.activeElement);
  return (event) => {
    event.preventDefault();
    if (opener instanceof HTMLElement && document.activeElement === document.body) opener.focus();
  };
}

interface DialogProps {
  title: string;
  description?: ReactNode;
  size?: "small" | "medium" | "large";
  /** Needed only by a dialog that was not shown with `showDialog`. */
  onClose?: () => void;
  /** The main button. The dialog closes once `run` resolves, and shows why if it rejects. */
  submit?: { label: string; run: () => unknown; danger?: boolean; disabledReason?: string | null | false };
  /** Goes at the left of the buttons. */
  footer?: ReactNode;
  children?: ReactNode;
}

/** A modal form. Enter or Ctrl+Enter submits it. Keep its text in `useDraft`, so that Esc loses nothing. */
export function Dialog({ title, description, size, onClose, submit, footer, children }: DialogProps) {
  const returnFocus = useFocusReturn();
  const [serial] = useState(useShown.getState().serial);
  // Slow work may end after another dialog has taken this one's place.
  const close = onClose ?? (() => useShown.getState().serial === serial && closeDialog());
  const action = useAction(async () => {
    if (!submit || submit.disabledReason) return;
    await submit.run();
    close();
  });

  return (
    <Radix.Root open onOpenChange={close}>
      <Radix.Portal>
        <Radix.Overlay className="dialog-backdrop">
          <Radix.Content
            className="dialog"
            data-size={size}
            {...(description ? {} : { "aria-describedby": undefined })}
            onCloseAutoFocus={returnFocus}
          >
            <form
              onSubmit={(event) => {
                event.preventDefault();
                event.stopPropagation();
                action.run();
              }}
              onKeyDown={(event) => {
                if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
                event.preventDefault();
                event.currentTarget.requestSubmit();
              }}
            >
              <div className="dialog-head">
                <Radix.Title>{title}</Radix.Title>
                {description && <Radix.Description className="muted">{description}</Radix.Description>}
              </div>
              <div className="dialog-body stack">{children}</div>
              <Problem>{action.problem}</Problem>
              {(submit || footer) && (
                <div className="dialog-foot row">
                  {footer && <div className="row grow">{footer}</div>}
                  {submit && (
                    <>
                      <Button onClick={close}>Cancel</Button>
                      <Button
                        type="submit"
                        variant={submit.danger ? "danger" : "primary"}
                        busy={action.running}
                        disabledReason={submit.disabledReason}
                      >
                        {submit.label}
                      </Button>
                    </>
                  )}
                </div>
              )}
              <IconButton className="dialog-close" icon={X} label="Close" tip={undefined} onClick={close} />
            </form>
          </Radix.Content>
        </Radix.Overlay>
      </Radix.Portal>
    </Radix.Root>
  );
}

interface ConfirmProps extends Pick<DialogProps, "title" | "description" | "onClose" | "children"> {
  /** The button's label, which states the consequence. */
  action: string;
  danger?: boolean;
  onConfirm: () => unknown;
}

export function Confirm({ action, danger, onConfirm, ...rest }: ConfirmProps) {
  return <Dialog {...rest} submit={{ label: action, danger, run: onConfirm }} />;
}
