package dev.jshmem.oshrun.local;

import dev.jshmem.bootstrap.pmi.OshrunProtocol;
import dev.jshmem.linux.Machine;
import dev.jshmem.oshrun.base.Shortage;
import dev.jshmem.oshrun.base.SiteEnvironment;
import dev.jshmem.oshrun.output.JobOutput;
import dev.jshmem.oshrun.pmi.HeldPes;
import dev.jshmem.oshrun.pmi.PmiServer;
import dev.jshmem.oshrun.verdict.Referee;
import dev.jshmem.oshrun.verdict.Verdict;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** The processes of one SHMEM job, with its server and its referee: the application's PEs, or their controllers. */
final class PeGroup implements AutoCloseable {
    private static final long GRACE_MILLIS = 1000;

    final Referee referee;
    final PmiServer server;
    private final int size;
    private final Guardian guardian;
    private final Map<String, String> common;
    private final List<PeProcess> processes = new CopyOnWriteArrayList<>();

    /** Every process gets {@code common} in its environment. */
    PeGroup(int size, Guardian guardian, @Nullable HeldPes hold, Map<String, String> common) throws IOException {
        this.common = common;
        this.size = size;
        this.guardian = guardian;
        referee = new Referee(size, Machine.hostName(), GRACE_MILLIS);
        server = new PmiServer(size, referee, hold);
    }

    /** Starts the next PE. If that cannot be done, the job is over. */
    void start(PeCommand command, Redirect input, JobOutput.Streams streams) {
        int pe = processes.size();
        ProcessBuilder builder = new ProcessBuilder(guardian.guarded(command.words()))
                .directory(command.directory())
                .redirectInput(input);
        Map<String, String> variables = builder.environment();
        SiteEnvironment.restore(variables);
        variables.putAll(command.environment());
        variables.putAll(common);
        variables.put(OshrunProtocol.PORT_VARIABLE, Integer.toString(server.port()));
        variables.put(OshrunProtocol.SECRET_VARIABLE, server.secret());
        variables.put(OshrunProtocol.SIZE_VARIABLE, Integer.toString(size));
        variables.put(OshrunProtocol.LOCAL_SIZE_VARIABLE, Integer.toString(size));
        variables.put(OshrunProtocol.RANK_VARIABLE, Integer.toString(pe));
        try {
            processes.add(PeProcess.watch(pe, builder.start(), streams, referee, guardian));
        } catch (IOException | OutOfMemoryError e) {
            // The JDK's further lines guess at a broken installation.
            String cause = String.valueOf(e.getMessage()).split("\n", 2)[0].strip();
            referee.decide(new Verdict(1, "cannot start PE " + pe + ": " + cause + ". Check ulimit -n and ulimit -u."));
        }
    }

    List<PeProcess> processes() {
        return processes;
    }

    boolean anyRuns() {
        for (PeProcess process : processes) {
            if (process.process().isAlive()) {
                return true;
            }
        }
        return false;
    }

    /** Waits until the processes are gone and their output is out, apart from what the job's last message repeats. */
    void drain(String message) throws InterruptedException {
        long end = System.nanoTime();
        for (PeProcess process : processes) {
            process.drain(end, message);
        }
    }

    /** The shortage that the job's last message or a process's first output tells of. For after {@link #drain}. */
    @Nullable
    Shortage shortage(String message) {
        Shortage shortage = Shortage.in(message);
        for (int pe = 0; shortage == null && pe < processes.size(); pe++) {
            shortage = Shortage.in(processes.get(pe).firstOutput());
        }
        return shortage;
    }

    @Override
    public void close() throws IOException {
        server.close();
    }
}
