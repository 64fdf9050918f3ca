package dev.jshmem.mca;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * The user's parameter file for Open MPI. Its values were chosen for another library's transports, so JShmem does not
 * follow them, but it says where that makes a difference.
 */
final class OpenMpiFile {
    private OpenMpiFile() {}

    /** One note if the file gives a value to a parameter that has none from JShmem's sources, or else none. */
    static List<String> notes(String path, Parameters parameters) {
        Set<String> names = new TreeSet<>();
        try {
            for (TextFile.Line line : TextFile.read(path, "parameter file")) {
                String name = line.text().split("=", 2)[0].strip();
                Parameter parameter = OpenMpiNames.parameterOf(name);
                if (parameter != null && !parameters.isSet(parameter)) {
                    names.add(name);
                }
            }
        } catch (IllegalArgumentException unreadable) {
            // Another program's file is no reason to trouble the job.
        }
        return names.isEmpty()
                ? List.of()
                : List.of(
                        path + " sets " + String.join(", ", names) + " for Open MPI, but JShmem does not follow that"
                                + " file. Copy what should apply to ~/.jshmem/mca-params.conf. Even an empty one ends this note.");
    }
}
