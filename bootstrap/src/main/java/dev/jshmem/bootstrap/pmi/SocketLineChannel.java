package dev.jshmem.bootstrap.pmi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/**
 * Lines of bounded length over a socket. No interrupt closes it or ends a call, and the thread keeps its flag.
 *
 * <p>The JDK closes a socket when a virtual thread that is blocked on it is interrupted. So a virtual thread hands each
 * call to a platform thread.
 */
public final class SocketLineChannel implements LineChannel, Closeable {
    private interface SocketCall<T> {
        T call() throws IOException;
    }

    private final Socket socket;
    private final LineReader in;
    private final OutputStream out;

    public SocketLineChannel(Socket socket) throws IOException {
        this.socket = socket;
        socket.setTcpNoDelay(true);
        in = new LineReader(socket.getInputStream());
        out = socket.getOutputStream();
    }

    /** Connects directly, whatever proxy is set. A timeout of 0 means no limit. */
    public static SocketLineChannel connect(InetSocketAddress address, int timeoutMillis) throws IOException {
        if (Thread.currentThread().isVirtual()) {
            return onPlatformThread(() -> connect(address, timeoutMillis));
        }
        Socket socket = new Socket(Proxy.NO_PROXY);
        try {
            socket.connect(address, timeoutMillis);
            return new SocketLineChannel(socket);
        } catch (IOException e) {
            socket.close();
            throw e;
        }
    }

    /** Limits each read. 0 means no limit. */
    public void setTimeoutMillis(int timeoutMillis) throws IOException {
        socket.setSoTimeout(timeoutMillis);
    }

    @Override
    public void writeLine(String text) throws IOException {
        if (Thread.currentThread().isVirtual()) {
            onPlatformThread(() -> {
                writeLine(text);
                return true;
            });
        } else {
            synchronized (this) {
                out.write(text.concat("\n").getBytes(ISO_8859_1));
            }
        }
    }

    @Override
    public String readLine() throws IOException {
        return Thread.currentThread().isVirtual() ? onPlatformThread(in::readLine) : in.readLine();
    }

    /** Whether a line has begun to arrive. */
    public boolean hasInput() throws IOException {
        return in.hasInput();
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }

    private static <T> T onPlatformThread(SocketCall<T> call) throws IOException {
        CompletableFuture<T> result = new CompletableFuture<>();
        Thread.ofPlatform().name("jshmem-launcher-io").daemon().start(() -> {
            try {
                result.complete(call.call());
            } catch (Throwable failure) {
                result.completeExceptionally(failure);
            }
        });
        try {
            return result.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof IOException cause) {
                throw cause;
            }
            throw e;
        }
    }
}
