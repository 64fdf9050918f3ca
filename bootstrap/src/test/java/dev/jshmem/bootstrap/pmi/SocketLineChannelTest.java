package dev.jshmem.bootstrap.pmi;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The JDK closes a socket when a virtual thread that is blocked on it is interrupted. The channel must stay open. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SocketLineChannelTest {
    private Socket near;
    private Socket far;
    private SocketLineChannel channel;

    @BeforeEach
    void connect() throws IOException {
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            near = new Socket(server.getInetAddress(), server.getLocalPort());
            far = server.accept();
        }
        channel = new SocketLineChannel(near);
    }

    @AfterEach
    void close() throws IOException {
        near.close();
        far.close();
    }

    @Test
    void aReadOutlastsAnInterrupt() throws Exception {
        Future<String> line = interruptOnceBlocked(channel::readLine);
        new SocketLineChannel(far).writeLine("cmd=barrier_out");
        assertEquals("cmd=barrier_out", line.get());
    }

    @Test
    void aWriteOutlastsAnInterrupt() throws Exception {
        String text = "x".repeat(16 << 20); // more than the sockets hold
        Future<String> written = interruptOnceBlocked(() -> {
            channel.writeLine(text);
            return "done";
        });
        InputStream in = far.getInputStream();
        in.skipNBytes(text.length());
        assertEquals('\n', in.read());
        assertEquals("done", written.get());
    }

    @Test
    void aVirtualThreadGetsTheSocketsOwnFailure() throws Exception {
        Future<String> line = interruptOnceBlocked(channel::readLine);
        far.close();
        assertInstanceOf(
                EOFException.class,
                assertThrows(ExecutionException.class, line::get).getCause());
    }

    private static Future<String> interruptOnceBlocked(Callable<String> call) throws InterruptedException {
        FutureTask<String> task = new FutureTask<>(() -> {
            String result = call.call();
            assertTrue(Thread.interrupted(), "the flag is kept");
            return result;
        });
        Thread thread = Thread.startVirtualThread(task);
        while (thread.isAlive() && thread.getState() != Thread.State.WAITING) {
            Thread.sleep(1);
        }
        thread.interrupt();
        thread.join(100); // time for the interrupt to do harm
        return task;
    }
}
