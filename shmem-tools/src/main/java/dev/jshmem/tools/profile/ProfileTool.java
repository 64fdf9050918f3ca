package dev.jshmem.tools.profile;

import dev.jshmem.bootstrap.pmi.OshrunProtocol;
import dev.jshmem.tool.Listener;
import dev.jshmem.tool.Tool;
import dev.jshmem.tool.ToolHost;
import dev.jshmem.tools.profile.data.ProfileReader;
import dev.jshmem.tools.profile.data.ProfileWriter;
import dev.jshmem.tools.profile.data.ProfiledJob;
import dev.jshmem.tools.profile.report.Output;
import java.nio.file.Path;
import java.util.concurrent.ThreadLocalRandom;

/**
 * {@code --profile}: counts the traffic, times the waits, and says where the time went.
 *
 * <p>Each PE's {@link Profiler} keeps its own books and talks to nobody until the end. Then PE 0 gathers them and writes
 * the files. For a job that does not get that far, there is the {@link ProfileSaver}.
 */
public final class ProfileTool implements Tool {
    private static final int MAX_PROGRAM_CHARS = 300;

    @Override
    public String name() {
        return "profile";
    }

    @Override
    public Listener attach(ToolHost host) {
        byte[] described =
                host.myPe() == 0 ? describe(host).write(new ProfileWriter()).toBytes() : new byte[0];
        ProfiledJob job = ProfiledJob.read(new ProfileReader(host.broadcast(described)));
        return Profiler.start(host, job, new ClockAlignment(host));
    }

    private static ProfiledJob describe(ToolHost host) {
        String id = Long.toHexString(ThreadLocalRandom.current().nextLong());
        String command = System.getProperty("sun.java.command", "a Java program");
        String program =
                command.length() > MAX_PROGRAM_CHARS ? command.substring(0, MAX_PROGRAM_CHARS) + "..." : command;
        Path stem = Output.stem(host.parameter("profile_output"));
        String named = System.getenv(OshrunProtocol.PROFILE_PARTS_VARIABLE);
        Path parts = named == null ? stem.resolveSibling(OshrunProtocol.profilePartsName(id)) : Path.of(named);
        return new ProfiledJob(id, program, host.nPes(), host.isEmbedded(), stem, parts);
    }
}
