package dev.jshmem.oshrun.base;

import dev.jshmem.bootstrap.pmi.OshrunProtocol;
import dev.jshmem.mca.Parameter;
import dev.jshmem.mca.Parameters;
import java.io.File;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Has the profile written for a job that ends without a finalize. The PEs save their parts in a directory that this names,
 * and oshrun outlives them, however they end.
 */
public final class ProfileRescue {
    /** By name, since the launcher works without the tools. */
    private static final String WRITER_CLASS = "dev.jshmem.tools.profile.PartialProfile";

    /** Null without {@code --profile}. */
    private final @Nullable File parts;

    /** @param directory in which PE 0 runs, or null for oshrun's own */
    public ProfileRescue(Parameters parameters, @Nullable File directory) {
        parts = parameters.flag(Parameter.PROFILE)
                ? beside(parameters.text(Parameter.PROFILE_OUTPUT), directory)
                : null;
    }

    /** For the PEs' environment. */
    public Map<String, String> variables() {
        return parts == null ? Map.of() : Map.of(OshrunProtocol.PROFILE_PARTS_VARIABLE, parts.getPath());
    }

    /** For when the PEs are gone. A job that finalized has left nothing. {@code reason} may be empty. */
    public synchronized void finish(String reason) {
        if (parts == null || !parts.exists()) {
            return;
        }
        try {
            Class.forName(WRITER_CLASS)
                    .getMethod("write", Path.class, String.class)
                    .invoke(null, parts.toPath(), reason.lines().findFirst().orElse(""));
        } catch (ReflectiveOperationException e) {
            System.err.println(
                    "oshrun: cannot write the profile: " + (e instanceof InvocationTargetException ? e.getCause() : e)
                            + ". To try again: oshjava " + WRITER_CLASS + " " + parts);
        }
    }

    /** The place of the output is the one that all hosts are most likely to share. */
    private static File beside(String output, @Nullable File directory) {
        File path = (output.startsWith("/") ? new File(output) : new File(directory, output)).getAbsoluteFile();
        String id = Long.toHexString(ThreadLocalRandom.current().nextLong());
        boolean isDirectory = output.endsWith("/") || path.isDirectory();
        return new File(isDirectory ? path : path.getParentFile(), OshrunProtocol.profilePartsName(id));
    }
}
