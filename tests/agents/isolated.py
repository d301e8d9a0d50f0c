"""Runs one program in an empty network namespace, beside a scripted model on loopback.

harness.py starts this under `unshare`, with the job as JSON on stdin, and reads JSON back.
"""

import json
import re
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PORT = 8642  # the namespace is ours alone
URL = f"http://127.0.0.1:{PORT}"
RUNNING = 987654321  # in a call, stands for the process or cell that Codex last said was running


def codex_events(call, name, request):
    text = [{"type": "output_text", "text": "done"}]
    item = {"type": "message", "role": "assistant", "content": text}
    tokens = 10
    if call:
        item = {**call, "call_id": name}
        tokens = item.pop("tokens", tokens)
        for running in re.findall(r"running with \w+ ID (\d+)", json.dumps(request))[-1:]:
            item = json.loads(json.dumps(item).replace(str(RUNNING), running))
    usage = {"input_tokens": tokens, "output_tokens": 1, "total_tokens": tokens + 1}
    return [
        {"type": "response.created", "response": {"id": f"response_{name}"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": f"response_{name}", "usage": usage}},
    ]


def claude_events(call, name, request):
    block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "done"}
    if call:
        block = {"type": "tool_use", "id": name, "name": call["name"], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call["input"])}
    usage = {"input_tokens": 10, "output_tokens": 1}
    message = {"id": f"message_{name}", "type": "message", "role": "assistant", "content": []}
    end = {"stop_reason": "tool_use" if call else "end_turn"}
    return [
        {
            "type": "message_start",
            "message": {**message, "model": request["model"], "usage": usage},
        },
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": end, "usage": usage},
        {"type": "message_stop"},
    ]


def gemini_events(call, name, request):
    part = {"functionCall": {**call, "id": name}} if call else {"text": "done"}
    return [
        {"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}
    ]


APIS = {
    "/v1/responses": codex_events,
    "/v1/messages": claude_events,
    ":streamGenerateContent": gemini_events,
}


class Model(BaseHTTPRequestHandler):
    """Makes the script's calls, one for each request that offers tools, and then says "done"."""

    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        route = self.path.partition("?")[0]
        events = next((events for end, events in APIS.items() if route.endswith(end)), None)
        if not events:
            self.send_error(404)
            return
        request = json.loads(body)
        self.server.requests.append(request)
        step = (f"idle_{len(self.server.requests)}", None)
        if events is codex_events or request.get("tools"):
            step = next(self.server.script, step)
        stream = "".join(
            (f"event: {event['type']}\n" if "type" in event else "")
            + f"data: {json.dumps(event)}\n\n"
            for event in events(step[1], f"call_{step[0]}", request)
        ).encode()
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Content-Length", str(len(stream)))
        self.end_headers()
        self.wfile.write(stream)

    def log_message(self, *arguments):
        pass


def main():
    job = json.load(sys.stdin)
    subprocess.run([job["ip"], "link", "set", "lo", "up"], check=True)
    if subprocess.run([job["ip"], "route"], check=True, capture_output=True).stdout:
        sys.exit("not in an empty network namespace")
    with ThreadingHTTPServer(("127.0.0.1", PORT), Model) as server:
        server.requests, server.script = [], enumerate(job["calls"])
        threading.Thread(target=server.serve_forever, daemon=True).start()
        done = subprocess.run(
            job["argv"],
            cwd=job["cwd"],
            env=job["env"],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=240,
        )
    streams = {"returncode": done.returncode, "stdout": done.stdout, "stderr": done.stderr}
    json.dump({**streams, "requests": server.requests}, sys.stdout)


if __name__ == "__main__":
    main()
