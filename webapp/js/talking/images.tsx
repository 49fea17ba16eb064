/** Attaching images to a text: by pasting, by dropping or from a file picker. */
import { ImagePlus, X } from "lucide-react";
import { type ClipboardEvent, type DragEvent, useEffect, useRef, useState } from "react";
import { act } from "../link";
import { IconButton, messageOf, Problem } from "../ui";
import { type Attached, attachedTo, recallAttached, setAttached, useAttached } from "./attached";
import "./talking.css";

const HEAD_BYTES = 12;

function base64(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^[^,]*,?/, ""));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}

/** Save images for a chat, or for one about to start in `folder`, and give their paths. */
export async function storeImages(images: Attached[], folder: string, session?: string): Promise<string[]> {
  const paths = [];
  // One at a time, so that the core never holds them all.
  for (const { file } of images)
    paths.push(await act("store_image", { data: await base64(file), folder, session }));
  return paths;
}

export type Images = ReturnType<typeof useImages>;

/** The images of the draft `key`. Spread `target` on what takes pastes and drops. */
export function useImages(key: string) {
  const attached = useAttached(key);
  const [problem, setProblem] = useState("");
  const checking = useRef<Promise<unknown>>(Promise.resolve());
  useEffect(() => recallAttached(key), [key]);

  async function attach(file: File) {
    try {
      const head = await base64(file.slice(0, HEAD_BYTES));
      await act("check_image", { name: file.name, size: file.size, head, attached: attachedTo(key).length });
      // A copy, since the file on disk may change or go before the message is sent.
      const copy = new File([await file.arrayBuffer()], file.name, { type: file.type });
      setAttached(key, [...attachedTo(key), { id: crypto.randomUUID(), file: copy }]);
    } catch (error) {
      setProblem((before) => `${before} ${messageOf(error)}`.trim());
    }
  }

  function add(files: Iterable<File>) {
    setProblem("");
    for (const file of files) checking.current = checking.current.then(() => attach(file));
  }

  return {
    attached,
    problem,
    add,
    dismiss: () => setProblem(""),
    set: (change: (before: Attached[]) => Attached[]) => setAttached(key, change(attachedTo(key))),
    /** What is attached, once every file that was just added has been checked. */
    settled: () => checking.current.then(() => attachedTo(key)),
    target: {
      onPaste(event: ClipboardEvent) {
        // Cells copied from a spreadsheet come with a picture of themselves. The text is what was meant.
        const { files, types } = event.clipboardData;
        if (files.length === 0 || (types.includes("text/plain") && types.includes("text/html"))) return;
        event.preventDefault();
        add(files);
      },
      onDragOver(event: DragEvent) {
        if (event.dataTransfer.types.includes("Files")) event.preventDefault();
      },
      onDrop(event: DragEvent) {
        if (event.dataTransfer.files.length === 0) return;
        event.preventDefault();
        add(event.dataTransfer.files);
      },
    },
  };
}

function Thumbnail({ file }: { file: File }) {
  const [url, setUrl] = useState<string>();
  useEffect(() => {
    const made = URL.createObjectURL(file);
    setUrl(made);
    return () => URL.revokeObjectURL(made);
  }, [file]);
  return <img src={url} alt={file.name} />;
}

/** The attached images, and why a file was refused. */
export function ImageTray({ images }: { images: Images }) {
  return (
    <>
      <Problem onDismiss={images.dismiss}>{images.problem}</Problem>
      {images.attached.length > 0 && (
        <ul className="image-tray plain-list row wrap" aria-label="Attached images">
          {images.attached.map(({ id, file }) => (
            <li key={id}>
              <Thumbnail file={file} />
              <IconButton
                size="small"
                icon={X}
                label={`Remove ${file.name}`}
                onClick={() => images.set((before) => before.filter((image) => image.id !== id))}
              />
            </li>
          ))}
        </ul>
      )}
    </>
  );
}

export function AttachButton({ images }: { images: Images }) {
  const picker = useRef<HTMLInputElement>(null);
  return (
    <>
      <IconButton
        size="small"
        icon={ImagePlus}
        label="Attach images"
        onClick={() => picker.current?.click()}
      />
      <input
        ref={picker}
        hidden
        multiple
        type="file"
        accept="image/png,image/jpeg,image/gif,image/webp"
        onChange={({ target }) => {
          images.add(target.files ?? []);
          target.value = "";
        }}
      />
    </>
  );
}
