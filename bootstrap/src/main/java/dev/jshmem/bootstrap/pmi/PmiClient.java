package dev.jshmem.bootstrap.pmi;

import java.io.IOException;
import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The client's side of plain PMI-1, which any launcher that speaks it can serve. One thread exchanges at a time. */
public final class PmiClient implements Exchanges {
    /** The longest value that Slurm is known to carry. It holds 600 bytes, and so any usual card. */
    private static final int PIECE_CHARS = 800;

    /** Slurm splits a request at about 1024 bytes. This leaves room for the command and the key. */
    private static final int NAME_AND_PIECE_CHARS = 920;

    private static final int MAX_NAME_CHARS = 256;
    private static final int MAX_PIECES = 64;

    private final LineChannel channel;
    private final int rank;
    private final int size;
    private final String store;
    private int exchange;

    /** Greets the server. Keys are numbered from {@code firstExchange}, since a server may refuse a key's reuse. */
    public PmiClient(LineChannel channel, int rank, int size, int firstExchange) throws IOException {
        this.channel = channel;
        this.rank = rank;
        this.size = size;
        this.exchange = firstExchange;
        ask(channel, "cmd=init pmi_version=1 pmi_subversion=1", "response_to_init");
        store = ask(channel, "cmd=get_my_kvsname", "my_kvsname").text("kvsname");
        if (store.length() > MAX_NAME_CHARS) {
            throw new ProtocolException("the launcher's name for the job is longer than " + MAX_NAME_CHARS);
        }
    }

    /** Sends a request and returns its reply, which must be a success of the expected kind. */
    public static PmiMessage ask(LineChannel channel, String request, String expected) throws IOException {
        PmiMessage reply = reply(channel, request, expected);
        if (!reply.succeeded()) {
            throw new ProtocolException(
                    "the launcher refused: " + reply.text("msg", expected).replace('_', ' '));
        }
        return reply;
    }

    /** Puts this PE's bytes, meets the others in a barrier, and gets theirs. */
    String storeName() {
        return store;
    }

    @Override
    public List<byte[]> allGather(byte[] contribution) throws IOException {
        int round = exchange;
        put(contribution);
        barrier();
        List<byte[]> all = new ArrayList<>(size);
        for (int pe = 0; pe < size; pe++) {
            byte[] bytes = pe == rank ? contribution.clone() : get(round, pe);
            if (bytes == null) {
                throw damaged(pe);
            }
            all.add(bytes);
        }
        return all;
    }

    @Override
    public void barrier() throws IOException {
        ask(channel, "cmd=barrier_in", "barrier_out");
        exchange++;
    }

    /** All PEs with a problem put one more key, the same with the same value. So one get tells whether there are any. */
    @Override
    public @Nullable Problems shareProblem(byte[] problem) throws IOException {
        int round = exchange;
        String flag = "kvsname=" + store + " key=jshmem-" + round + "-problem";
        if (problem.length > 0) {
            put(problem);
            reply(channel, "cmd=put " + flag + " value=1", "put_result"); // a server may refuse all but the first
        }
        barrier();
        boolean flagged = reply(channel, "cmd=get " + flag, "get_result").succeeded();
        if (problem.length > 0 && !flagged) {
            throw damaged(rank);
        }
        return flagged ? new Published(round) : null;
    }

    /** Asks the launcher to end the job. There is no reply, and any thread may call it. */
    public void abort(int status) throws IOException {
        channel.writeLine("cmd=abort exitcode=" + status);
    }

    private static PmiMessage reply(LineChannel channel, String request, String expected) throws IOException {
        channel.writeLine(request);
        PmiMessage reply = new PmiMessage(channel.readLine());
        if (!reply.command().equals(expected)) {
            throw new ProtocolException("the launcher sent " + reply.command() + " in place of " + expected);
        }
        return reply;
    }

    /** Each piece ends in a mark: a comma if more follow, else a full stop. So none is empty, and a cut one shows. */
    private void put(byte[] bytes) throws IOException {
        String text = Base64.getEncoder().encodeToString(bytes);
        int pieceChars = Math.min(PIECE_CHARS, NAME_AND_PIECE_CHARS - store.length());
        int start = 0;
        int piece = 0;
        do {
            int end = Math.min(start + pieceChars, text.length());
            String value = text.substring(start, end) + (end < text.length() ? "," : ".");
            ask(channel, "cmd=put " + address(exchange, rank, piece++) + " value=" + value, "put_result");
            start = end;
        } while (start < text.length());
    }

    /** Returns null if {@code pe} has put nothing. */
    private byte @Nullable [] get(int round, int pe) throws IOException {
        StringBuilder text = new StringBuilder();
        for (int piece = 0; piece < MAX_PIECES; piece++) {
            PmiMessage reply = reply(channel, "cmd=get " + address(round, pe, piece), "get_result");
            if (piece == 0 && !reply.succeeded()) {
                return null;
            }
            String value = reply.succeeded() ? reply.text("value") : "";
            if (!value.endsWith(",") && !value.endsWith(".")) {
                break;
            }
            text.append(value, 0, value.length() - 1);
            if (value.endsWith(".")) {
                try {
                    return Base64.getDecoder().decode(text.toString());
                } catch (IllegalArgumentException e) {
                    break;
                }
            }
        }
        throw damaged(pe);
    }

    private static ProtocolException damaged(int pe) {
        return new ProtocolException("the launcher damaged what PE " + pe + " gave to an exchange");
    }

    private String address(int round, int pe, int piece) {
        return "kvsname=" + store + " key=jshmem-" + round + "-" + pe + "-" + piece;
    }

    private final class Published implements Problems {
        private final int round;

        Published(int round) {
            this.round = round;
        }

        @Override
        public byte[] of(int pe) throws IOException {
            byte[] problem = get(round, pe);
            return problem == null ? new byte[0] : problem;
        }
    }
}
