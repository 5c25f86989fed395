import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";

import { capitalized } from "../format";
import { Tabs } from "../parts/layout";
import { Loaded } from "../parts/Loaded";
import { address, href } from "../state/address";
import { needsToken, setToken, token } from "../state/api";
import { outages, useOnce } from "../state/polling";
import { SessionContext } from "../state/session";
import { useStore } from "../state/store";
import { isDark, switchTheme } from "../state/theme";
import type { Session } from "../types";
import { Dialog, Toasts } from "./messages";
import { SignIn } from "./SignIn";
import { identityOf, KINDS, View } from "./View";

function Header({ session }: { session?: Session }) {
  const [first] = useStore(address).path;
  const current = KINDS.find((kind) => kind === first) ?? "jobs";
  const tabs = KINDS.map((kind) => ({
    text: capitalized(kind),
    href: href([kind]),
    isCurrent: kind === current,
  }));
  return (
    <header>
      <a class="brand" href={href([])}>
        <img src="icon.svg" alt="" /> Heliostat
      </a>
      {session && <Tabs label="Lists" tabs={tabs} />}
      <div class="row">
        {session && <span title={`Heliostat ${session.version}`}>{session.target}</span>}
        <button class="small" onClick={switchTheme}>
          {useStore(isDark) ? "Light" : "Dark"} theme
        </button>
        {session && token.value && !session.isPersonal && (
          <button class="small" onClick={() => setToken("")}>
            Sign out
          </button>
        )}
      </div>
    </header>
  );
}

function Outage() {
  const [reason] = useStore(outages).values();
  return (
    <div class="outage" role="alert">
      {reason && (
        <p>
          <strong>The connection is lost:</strong> {reason}. What you see may be out of date, and
          the page keeps trying.
        </p>
      )}
    </div>
  );
}

function focusSearchOnSlash(event: KeyboardEvent): void {
  if (event.key !== "/" || (event.target as Element).matches("input, textarea")) return;
  const search = document.querySelector<HTMLElement>("input[type=search]");
  if (!search) return;
  event.preventDefault();
  search.focus();
}

function Frame({ session, children }: { session?: Session; children: ComponentChildren }) {
  const identity = identityOf(useStore(address));
  const main = useRef<HTMLElement>(null);
  const focusMain = () => main.current?.focus({ preventScroll: true });
  // The link that led to a new view has gone, so the keyboard starts at that view's top.
  useLayoutEffect(
    () => () => {
      focusMain();
      scrollTo(0, 0);
    },
    [identity],
  );
  useEffect(() => {
    addEventListener("keydown", focusSearchOnSlash);
    return () => removeEventListener("keydown", focusSearchOnSlash);
  }, []);
  return (
    <>
      <button class="skip" onClick={focusMain}>
        Skip to the content
      </button>
      <Header session={session} />
      <Outage />
      <main ref={main} tabIndex={-1}>
        {children}
      </main>
      <Toasts />
      <Dialog />
    </>
  );
}

function SignedIn() {
  const polled = useOnce<Session>({ path: ["session"], query: {} });
  const current = useStore(address);
  return (
    <Frame session={polled.data}>
      <Loaded polled={polled}>
        {(session) => (
          <SessionContext.Provider value={session}>
            <View key={identityOf(current)} address={current} />
          </SessionContext.Provider>
        )}
      </Loaded>
    </Frame>
  );
}

export function App() {
  const bearer = useStore(token);
  if (!useStore(needsToken)) return <SignedIn key={bearer} />;
  return (
    <Frame>
      <SignIn />
    </Frame>
  );
}
