import { useTopic } from "../link";
import { Section } from "../shell";
import { Slot } from "../shell/Slot";
import { Dialog, Field, Select, type Theme, useTheme } from "../ui";

export function Settings() {
  const [theme, setTheme] = useTheme();
  const version = useTopic("overview", {})?.version;
  return (
    <Dialog
      size="medium"
      title="Settings"
      footer={version && <span className="hint">talkboard {version}</span>}
    >
      <div className="sections">
        <Section title="Appearance">
          <Field label="Theme">
            <Select value={theme} onValue={(value) => setTheme(value as Theme)}>
              <option value="system">Same as the system</option>
              <option value="light">Light</option>
              <option value="dark">Dark</option>
            </Select>
          </Field>
        </Section>
        <Slot name="Settings" props={{}} />
      </div>
    </Dialog>
  );
}
