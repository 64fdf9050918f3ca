package dev.jshmem.oshrun.pmi;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jshmem.bootstrap.pmi.LineChannel;
import dev.jshmem.bootstrap.pmi.OshrunProtocol;
import dev.jshmem.bootstrap.pmi.PmiMessage;
import dev.jshmem.oshrun.verdict.Referee;
import dev.jshmem.oshrun.verdict.Verdict;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.Base64;

/** Answers one PE: PMI-1, and the additions of {@link OshrunProtocol}. */
final class PmiSession {
    private final int pe;
    private final int size;
    private final LineChannel channel;
    private final KeyValueSpace space;
    private final PmiBarrier barrier;
    private final Referee referee;
    private final Activities activities;
    private final ByteArrayOutputStream text = new ByteArrayOutputStream();

    PmiSession(
            int pe,
            int size,
            LineChannel channel,
            KeyValueSpace space,
            PmiBarrier barrier,
            Referee referee,
            Activities activities) {
        this.activities = activities;
        this.pe = pe;
        this.size = size;
        this.channel = channel;
        this.space = space;
        this.barrier = barrier;
        this.referee = referee;
    }

    /** Runs until the connection ends. */
    void serve() throws IOException {
        reply(OshrunProtocol.WELCOME + " rc=0 size=" + size + " barriers=" + barrier.completed());
        try {
            while (true) {
                answer(new PmiMessage(channel.readLine()));
            }
        } catch (ProtocolException | IllegalArgumentException e) {
            referee.decide(new Verdict(
                    1,
                    "PE " + pe + " broke the PMI-1 protocol: " + e.getMessage()
                            + ". Run it with the JShmem that this oshrun belongs to."));
        }
    }

    private void answer(PmiMessage request) throws IOException {
        switch (request.command()) {
            case "init" ->
                reply("response_to_init pmi_version=1 pmi_subversion=1 rc="
                        + (request.number("pmi_version") == 1 ? 0 : -1));
            case "get_maxes" ->
                reply("maxes rc=0 kvsname_max=256 keylen_max=" + KeyValueSpace.MAX_KEY_CHARS + " vallen_max="
                        + KeyValueSpace.MAX_VALUE_CHARS);
            case "get_appnum" -> reply("appnum rc=0 appnum=0");
            case "get_my_kvsname" -> reply("my_kvsname rc=0 kvsname=" + KeyValueSpace.NAME);
            case "get_universe_size" -> reply("universe_size rc=0 size=" + size);
            case "put" -> {
                boolean stored = space.put(pe, request.text("key"), request.text("value"));
                reply(stored ? "put_result rc=0" : "put_result rc=-1 msg=key_or_value_too_long");
            }
            case "get" -> {
                String value = space.get(request.text("key"));
                reply(value == null ? "get_result rc=-1 msg=key_not_found" : "get_result rc=0 value=" + value);
            }
            case "barrier_in" -> barrier.enter(pe, channel);
            case "finalize" -> {
                referee.left(pe);
                reply("finalize_ack rc=0");
            }
            case "abort" -> referee.aborted(pe, request.number("exitcode"));
            case OshrunProtocol.JOINED -> {
                referee.joined(pe);
                activities.joined(pe, channel);
            }
            case OshrunProtocol.LEFT -> {
                referee.left(pe);
                activities.left(pe);
            }
            case OshrunProtocol.ALIVE -> activities.heard(pe, Long.parseLong(request.text("waited", "0")));
            case OshrunProtocol.TEXT -> {
                byte[] piece = Base64.getDecoder().decode(request.text("value"));
                text.write(piece, 0, Math.min(piece.length, OshrunProtocol.MAX_FAILURE_BYTES - text.size()));
            }
            case OshrunProtocol.FAILED -> referee.failed(pe, takeText(), request.number("lost"));
            case OshrunProtocol.EXITING -> referee.exiting(pe, takeText());
            case OshrunProtocol.DOING -> activities.answered(pe, takeText());
            default -> throw new ProtocolException("there is no command '" + request.command() + "'");
        }
    }

    private String takeText() {
        boolean cut = text.size() == OshrunProtocol.MAX_FAILURE_BYTES;
        String whole = text.toString(UTF_8) + (cut ? "\n(the rest is cut off)" : "");
        text.reset();
        return whole;
    }

    private void reply(String fields) throws IOException {
        channel.writeLine("cmd=" + fields);
    }
}
