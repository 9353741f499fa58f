// The three views, and the address that chooses among them.

import { render } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

import "./base.css";
import { prepareForOffline } from "./offline";
import { Play } from "./play/Play";
import { Solve } from "./solve/Solve";
import { useIsUnstored } from "./stored";
import { Watch } from "./watch/Watch";

const VIEWS = { play: "Play", watch: "Watch", solve: "Solve" };
/** The build puts the manual beside the page. */
const MANUAL = { play: "playing.html#on-the-page", watch: "page.html#watch", solve: "page.html#solve" };

function useAddress(): string {
  const [address, setAddress] = useState(location.hash.slice(1));
  useEffect(() => {
    const follow = (): void => setAddress(location.hash.slice(1));
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  return address;
}

function Page() {
  const address = useAddress();
  const view = address === "watch" || address === "solve" ? address : "play";
  const opened = useRef(new Set<string>()).current.add(view);
  const isUnstored = useIsUnstored();
  useEffect(() => {
    document.title = `${VIEWS[view]} · Gavotte`;
  }, [view]);
  return (
    <>
      <header class="masthead">
        <h1>Gavotte</h1>
        <nav>
          {Object.entries(VIEWS).map(([name, label]) => (
            <a key={name} href={`#${name}`} aria-current={name === view ? "page" : undefined}>
              {label}
            </a>
          ))}
          {/* In a tab of its own, since leaving would end a search and close a file. */}
          <a href={`manual/docs/${MANUAL[view]}`} target="_blank" class="manual">
            Manual
          </a>
        </nav>
      </header>
      <main>
        {isUnstored && (
          <p class="notice bad unstored" role="alert">
            A reload will lose your latest work. It is too large for the browser's storage, or that is full or
            switched off.
          </p>
        )}
        {view === "play" && <Play address={address} />}
        {/* Once opened they stay, with their files, and a long search goes on behind the other views. */}
        <div hidden={view !== "watch"}>{opened.has("watch") && <Watch isShown={view === "watch"} />}</div>
        <div hidden={view !== "solve"}>{opened.has("solve") && <Solve />}</div>
      </main>
    </>
  );
}

const root = document.getElementById("page") ?? document.body;
root.replaceChildren();
render(<Page />, root);
prepareForOffline();
