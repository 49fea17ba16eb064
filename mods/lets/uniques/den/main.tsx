/** den: all that the companion knows, for the person to see and correct. */
import "../common/page.css";
import "./den.css";
import { Undo2 } from "lucide-react";
import { createRoot } from "react-dom/client";
import { AskDialog } from "../common/AskDialog";
import { Tool, TopBar } from "../common/TopBar";
import { followSystemTheme, isTyping } from "../common/window";
import { PersonaCard, TraitsCard } from "./cards/character";
import { MemoryCard, NicknamesCard, SkillsCard, TasteCard } from "./cards/knowledge";
import { ProfileCard, SecretsCard } from "./cards/observed";
import { counted } from "./cards/parts";
import type { Entity } from "./entity";
import { ask, QUESTIONS, refresh, sendToClaude, shell, undo, useDen } from "./state";

function Cards({ entity: { persona, profile, memory, skills, secretsAll } }: { entity: Entity }) {
  return (
    <div className="cards">
      <PersonaCard persona={persona} />
      <TraitsCard traits={persona.traits} />
      <TasteCard taste="like" items={persona.likes} />
      <TasteCard taste="dislike" items={persona.dislikes} />
      <NicknamesCard nicknames={persona.nicknames} />
      <MemoryCard memory={memory} />
      <SkillsCard skills={skills} />
      <SecretsCard all={secretsAll} found={profile.secrets ?? []} />
      <ProfileCard profile={profile} />
    </div>
  );
}

function Den() {
  const { shown, pending, undos, asking, failure } = useDen();
  const askAboutAll = () => useDen.setState({ asking: { section: "persona", text: shown?.persona.name } });
  return (
    <>
      <TopBar shell={shell} title="Den" onAsk={askAboutAll} onSend={sendToClaude}>
        <output className="waiting" data-waiting={pending.length > 0}>
          {pending.length ? `${counted(pending.length, "edit")} waiting for Claude` : "Nothing waiting"}
        </output>
        <Tool
          icon={Undo2}
          label="Undo"
          hint={undos.length ? "Ctrl+Z" : "nothing to undo"}
          disabled={!undos.length}
          onClick={undo}
        />
      </TopBar>
      <main>
        {failure && (
          <p className="card failure" role="alert">
            The companion could not be read: {failure}
            <button type="button" className="lets-btn" onClick={() => refresh()}>
              Try again
            </button>
          </p>
        )}
        {shown && <Cards entity={shown} />}
      </main>
      <AskDialog
        subject={asking && (asking.text ? `“${asking.text}”` : asking.section)}
        examples={asking?.id ? ["Where did this come from?", "How do you use this?"] : QUESTIONS}
        onAsk={(question) => asking && ask(question, asking)}
        onClose={() => useDen.setState({ asking: null })}
      />
    </>
  );
}

followSystemTheme();
addEventListener("keydown", (event) => {
  if ((event.ctrlKey || event.metaKey) && event.key === "z" && !isTyping(event)) undo();
});
createRoot(document.getElementById("app") as HTMLElement).render(<Den />);
