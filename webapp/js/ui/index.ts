/** The design system. Colours are in tokens.css; base.css has classes for layout and text. */
import "./tokens.css";
import "./base.css";
import "./controls.css";
import "./overlays.css";
import "./status.css";
import "./markdown.css";

export { messageOf, useAction } from "./action";
export { Boundary } from "./Boundary";
export { Button, CopyButton, IconButton } from "./Button";
export { Confirm, closeDialog, Dialog, DialogHost, showDialog, useFocusReturn } from "./Dialog";
export { deferred, preloadWhenIdle } from "./deferred";
export { Checkbox, Field, Input, Select, Switch, TextArea } from "./Field";
export { FolderPicker } from "./FolderPicker";
export { Keys } from "./Keys";
export { Code, Markdown } from "./Markdown";
export { Menu, MenuItem, MenuLabel, MenuSeparator } from "./Menu";
export { ShellCommand } from "./ShellCommand";
export {
  Badge,
  Dot,
  Empty,
  Notice,
  Problem,
  Progress,
  Spinner,
  STATE_WORDS,
  StateDot,
  type Tone,
  useStatesKnown,
} from "./Status";
export { useDraft, useStored } from "./stored";
export { Tabs } from "./Tabs";
export { Time } from "./Time";
export { TooltipHost } from "./Tooltip";
export { type Theme, useTheme } from "./theme";
export { fold, plural } from "./words";
