const $ = (id) => document.getElementById(id);
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

// The countdown runs on Shopbell's clock, since the shopper's may be minutes off.
let sale, skew;

async function loadSale() {
  const reply = await fetch("api/sale");
  if (!reply.ok) {
    if (!sale) $("state").textContent = `The sale is not available (${reply.status}).`;
    return;
  }
  sale = await reply.json();
  skew = Date.parse(sale.server_time) - Date.now();
}

function drawSale() {
  if (!sale) return;
  const wait = sale.status === "scheduled" ? Math.ceil((Date.parse(sale.starts_at) - Date.now() - skew) / 1000) : 0;
  const closed = { paused: "Back in a moment", ended: "This sale has ended" }[sale.status];
  const left = sale.items[0].available;
  const countdown = `Opens in ${Math.floor(wait / 60)}:${String(wait % 60).padStart(2, "0")}`;
  $("title").textContent = sale.title;
  $("state").textContent = closed ?? (wait > 0 ? countdown : left > 0 ? `${left} left` : "Sold out");
  $("buy").disabled = Boolean(closed) || wait > 0 || left === 0;
}

// One key for each press, kept through retries: an answer that was lost is given again.
async function buy() {
  const headers = { "Idempotency-Key": crypto.getRandomValues(new Uint32Array(4)).join("-") };
  for (let attempt = 0; attempt < 5; attempt++) {
    const reply = await fetch("api/buy", { method: "POST", headers }).catch(() => null);
    if (reply && reply.status !== 429 && reply.status < 500) return reply.json();
    await sleep(1000 + 1000 * Math.random());
  }
  return { detail: "We are very busy. Please try again." };
}

$("buy").onclick = async () => {
  $("result").textContent = "One moment…";
  const { order_id, detail } = await buy();
  $("result").textContent = order_id ? `It is yours: order ${order_id}` : detail;
};

// The bell talks to Shopbell itself, with a token that opens this shopper's inbox and nothing else.
async function followInbox() {
  const reply = await fetch("api/token", { method: "POST" });
  const { token } = await reply.json();
  const inbox = reply.headers.get("Inbox-URL");
  const headers = { Authorization: `Bearer ${token}`, "Content-Type": "application/json" };
  let list;

  async function drawInbox() {
    list = await (await fetch(`${inbox}/messages`, { headers })).json();
    $("messages").replaceChildren(...list.items.map(({ title, body }) =>
      Object.assign(document.createElement("li"), { textContent: `${title}\n${body}` })));
  }

  await drawInbox();
  $("bell").ontoggle = () => $("bell").open && fetch(`${inbox}/read-all`, { method: "POST", headers, body: JSON.stringify({ as_of: list.as_of }) });

  const stream = new EventSource(`${inbox}/stream?token=${token}&last_event_id=${list.as_of}`);
  stream.addEventListener("unread", (event) => ($("unread").textContent = JSON.parse(event.data).unread));
  for (const change of ["message", "edited", "withdrawn"]) stream.addEventListener(change, drawInbox);
  // The browser resumes a dropped stream by itself, and gives up once the token has expired.
  await new Promise((ended) => (stream.onerror = () => stream.readyState === EventSource.CLOSED && ended()));
}

async function repeat(work, pause) {
  for (;;) {
    await work().catch(console.warn);
    await sleep(pause);
  }
}

repeat(loadSale, 2000);
repeat(followInbox, 2000);
setInterval(drawSale, 200);
