//! One tab of a headless Chromium, driven through the DevTools protocol on a pair of pipes.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
                     --disable-component-update --disable-sync --remote-debugging-pipe";

pub struct Tab {
    browser: Child,
    messages: Receiver<Value>,
    session: Option<Value>,
    calls: usize,
    /// All that the browser has said unasked.
    pub events: Vec<Value>,
    _profile: TempDir,
}

impl Tab {
    /// Starts the browser that `CHROMIUM` names, or else `chromium`.
    pub fn open() -> Self {
        let program = std::env::var_os("CHROMIUM").unwrap_or("chromium".into());
        let version = Command::new(&program).arg("--version").output();
        assert!(version.is_ok(), "this test needs `chromium` on PATH, or a browser named by CHROMIUM: {version:?}");
        let profile = TempDir::new().unwrap();
        let is_root = profile.path().metadata().unwrap().uid() == 0;
        // The protocol runs on descriptors 3 and 4, which `Command` cannot set.
        let mut browser = Command::new("sh")
            .args(["-c", r#"exec "$0" "$@" 3<&0 4>&1 </dev/null >/dev/null"#])
            .arg(program)
            .args(FLAGS.split(' ').chain(is_root.then_some("--no-sandbox")))
            .arg(format!("--user-data-dir={}", profile.path().display()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let (sender, messages) = mpsc::channel();
        let output = BufReader::new(browser.stdout.take().unwrap()).split(0).map_while(Result::ok);
        std::thread::spawn(move || {
            output.map_while(|bytes| serde_json::from_slice(&bytes).ok()).try_for_each(|own| sender.send(own))
        });
        let mut tab = Self { browser, messages, session: None, calls: 0, events: Vec::new(), _profile: profile };
        let target = tab.call("Target.createTarget", json!({"url": "about:blank"}));
        let attached = tab.call("Target.attachToTarget", json!({"targetId": target["targetId"], "flatten": true}));
        tab.session = Some(attached["sessionId"].clone());
        tab.call("Page.enable", json!({}));
        tab
    }

    fn receive(&self) -> Value {
        self.messages.recv_timeout(Duration::from_secs(120)).expect("the browser answers")
    }

    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.calls += 1;
        let mut message = json!({"id": self.calls, "method": method, "params": params});
        self.session.iter().for_each(|session| message["sessionId"] = session.clone());
        self.browser.stdin.as_mut().unwrap().write_all(format!("{message}\0").as_bytes()).unwrap();
        loop {
            let mut answer = self.receive();
            if answer["id"] == self.calls {
                assert!(answer["error"].is_null(), "{method}: {answer}");
                return answer["result"].take();
            }
            self.events.push(answer);
        }
    }

    /// Goes to `url`, and waits until it has loaded.
    pub fn load(&mut self, url: &str) {
        self.events.clear();
        self.call("Page.navigate", json!({"url": url}));
        while !self.events.iter().any(|event| event["method"] == "Page.loadEventFired") {
            self.events.push(self.receive());
        }
    }

    /// The value of a JavaScript expression in the page.
    pub fn evaluate(&mut self, expression: &str) -> Value {
        let mut answer = self.call("Runtime.evaluate", json!({"expression": expression, "returnByValue": true}));
        assert!(answer["exceptionDetails"].is_null(), "{expression}: {answer}");
        answer["result"]["value"].take()
    }
}

impl Drop for Tab {
    /// The browser shuts down when its pipe closes, and only then can its profile be removed.
    fn drop(&mut self) {
        drop(self.browser.stdin.take());
        if std::thread::panicking() {
            _ = self.browser.kill();
        }
        _ = self.browser.wait();
    }
}
