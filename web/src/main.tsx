import { render } from "preact";

import { App } from "./shell/App";
import { takeTokenFromAddress } from "./state/api";
import "./style/index.css";

// An address with a new token may also be pasted into a page that is open already.
addEventListener("hashchange", () => void takeTokenFromAddress());
await takeTokenFromAddress();
render(<App />, document.body);
