package dev.jshmem.oshrun.output;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.jshmem.oshrun.verdict.Referee;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/** Copies one stream of one PE to a sink in whole lines. A slow sink slows the PE, through the pipe between them. */
public final class LineForwarder extends Thread {
    /** A longer line goes out in pieces. */
    static final int MAX_LINE_BYTES = 4 << 20;

    private static final int PIECE_BYTES = 16 << 10;
    private static final int HEAD_BYTES = 1 << 10;
    private static final long PROMPT_NANOS = 200_000_000;
    private static final long POLL_MILLIS = 50;
    private static final long PATIENCE_NANOS = 2_000_000_000;

    private final InputStream in;
    private final Outlet sink;
    private final Referee referee;
    private byte[] buffer = new byte[0];
    private int length;

    private volatile String head = "";
    private volatile boolean reading;
    private volatile long readStart;

    public LineForwarder(InputStream in, Outlet sink, Referee referee) {
        super("oshrun-output");
        this.in = in;
        this.sink = sink;
        this.referee = referee;
        setDaemon(true);
    }

    @Override
    public void run() {
        byte[] piece = new byte[PIECE_BYTES];
        StringBuilder start = new StringBuilder();
        try (in) {
            while (true) {
                readStart = System.nanoTime();
                reading = true;
                int count = in.read(piece);
                reading = false;
                if (count < 0) {
                    break;
                }
                if (head.length() < HEAD_BYTES) {
                    start.append(new String(piece, 0, Math.min(count, HEAD_BYTES), ISO_8859_1));
                    head = start.toString();
                }
                forwardLines(piece, count);
            }
            forwardRest();
        } catch (IOException e) {
            referee.outputFailed(e);
        }
    }

    /**
     * After the PE has exited, waits until its output is out, however slow the reader. A child that it left may keep
     * the pipe open for ever, so a read that brings nothing for two seconds is given up.
     */
    public void drain(long jobEndNanos) throws InterruptedException {
        while (isAlive()) {
            join(POLL_MILLIS);
            long now = System.nanoTime();
            if (reading && Math.min(now - readStart, now - jobEndNanos) > PATIENCE_NANOS) {
                try {
                    forwardRest();
                } catch (IOException e) {
                    referee.outputFailed(e);
                }
                return;
            }
        }
    }

    /** About the first kilobyte of the stream. */
    public String head() {
        return head;
    }

    /** Forwards an unfinished line to which nothing has been added for a moment. */
    public void forwardPrompt() throws IOException {
        if (reading && System.nanoTime() - readStart > PROMPT_NANOS) {
            forwardRest();
        }
    }

    private synchronized void forwardLines(byte[] piece, int count) throws IOException {
        int old = length;
        length += count;
        if (length > buffer.length) {
            buffer = Arrays.copyOf(buffer, Math.max(length, Math.min(2 * old, MAX_LINE_BYTES + PIECE_BYTES)));
        }
        System.arraycopy(piece, 0, buffer, old, count);
        int end = length;
        while (end > old && buffer[end - 1] != '\n') {
            end--;
        }
        if (end > old) {
            sink.write(buffer, end);
            length -= end;
            System.arraycopy(buffer, end, buffer, 0, length);
        } else if (length >= MAX_LINE_BYTES) {
            forwardRest();
        }
    }

    private synchronized void forwardRest() throws IOException {
        if (length > 0) {
            sink.write(buffer, length);
            length = 0;
        }
    }
}
