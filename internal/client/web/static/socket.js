// These match the server's.
const heartbeat = 5000;
const silence = 12000;

// connect opens a socket and sends its first message. It calls onClose once, unless close is called first.
export function connect(hello, onMessage, onClose) {
  const socket = new WebSocket(location.origin.replace(/^http/, "ws") + "/socket");
  let heardAt = Date.now();

  // A network that has gone often closes nothing.
  const beating = setInterval(() => (Date.now() - heardAt > silence ? lose() : send({})), heartbeat);
  socket.onopen = () => send(hello());
  socket.onclose = lose;
  socket.onmessage = (event) => {
    heardAt = Date.now();
    onMessage(JSON.parse(event.data));
  };

  function send(message) {
    if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
  }

  function close() {
    clearInterval(beating);
    socket.onopen = socket.onclose = socket.onmessage = null;
    socket.close();
  }

  function lose() {
    close();
    onClose();
  }

  return { send, close };
}
