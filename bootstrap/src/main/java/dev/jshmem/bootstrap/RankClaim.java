package dev.jshmem.bootstrap;

import dev.jshmem.linux.ErrnoException;
import dev.jshmem.linux.NameClaim;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * Keeps a process that has inherited a PE's variables from joining as that PE too. A launcher would let it in, and mix
 * up the two. The claim ends with its process, so a wrapper can run one program after another.
 */
final class RankClaim {
    /** For any refusal of a process that may be a PE's child. */
    static final String CHILD_REMEDY =
            "If a PE has started this program, start it through oshrun, as a job of its own.";

    /** They tell apart the jobs that run at one time, and their ranks. */
    private static final List<String> PMIX_IDENTITY =
            List.of("PMIX_NAMESPACE", "PMIX_SERVER_URI2", "PMIX_SERVER_URI4", "PMIX_SERVER_TMPDIR", "PMIX_RANK");

    private static final List<String> PORT_IDENTITY = List.of("PMI_PORT", "PMI_ID");

    private static final long FNV_PRIME = 0x100000001B3L;

    /** The name that this process holds, so that it can try again after a failed init. */
    private static String held = "";

    private RankClaim() {}

    static synchronized void take(LauncherProtocol protocol, Map<String, String> environment) throws IOException {
        String identity = identity(protocol, environment);
        if (identity.isEmpty()) {
            return;
        }
        long hash = 0;
        for (int index = 0; index < identity.length(); index++) {
            hash = (hash ^ identity.charAt(index)) * FNV_PRIME;
        }
        String name = "jshmem-rank-".concat(Long.toHexString(hash));
        try {
            if (!name.equals(held) && !NameClaim.take(name)) {
                throw new IOException("another process is this PE already.");
            }
            held = name;
        } catch (ErrnoException forbidden) {
            // A sandbox may forbid the socket. The job does not need it.
        }
    }

    /** Empty for a descriptor that is no socket, which the link itself refuses. */
    private static String identity(LauncherProtocol protocol, Map<String, String> environment) throws IOException {
        if (protocol == LauncherProtocol.PMI_FD) {
            Path link = Path.of("/proc/self/fd/".concat(environment.getOrDefault("PMI_FD", "")));
            String inode =
                    Files.isSymbolicLink(link) ? Files.readSymbolicLink(link).toString() : "";
            return inode.startsWith("socket:") ? inode : "";
        }
        StringBuilder values = new StringBuilder();
        for (String variable : protocol == LauncherProtocol.PMIX ? PMIX_IDENTITY : PORT_IDENTITY) {
            values.append(environment.get(variable)).append('\n');
        }
        return values.toString();
    }
}
