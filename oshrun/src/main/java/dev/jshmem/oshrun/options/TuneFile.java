package dev.jshmem.oshrun.options;

import dev.jshmem.mca.Assignment;
import dev.jshmem.mca.Parameters;
import dev.jshmem.mca.TextFile;
import dev.jshmem.oshrun.base.LaunchException;
import dev.jshmem.oshrun.base.Notes;
import dev.jshmem.oshrun.base.SiteEnvironment;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Reads the files of {@code --tune} and {@code --am}. A line is {@code name = value}, or has options --mca and -x. */
public final class TuneFile {
    private static final String SYNTAX = "write NAME = VALUE, or any number of --mca NAME VALUE and -x NAME=VALUE.";

    private final Map<String, String> inherited;
    private final Consumer<String> notes;
    private final Map<String, String> variables = new LinkedHashMap<>();

    private TuneFile(Map<String, String> inherited, Consumer<String> notes) {
        this.inherited = inherited;
        this.notes = notes;
    }

    /**
     * The variables that the files add to the PEs' environment. Of two values, the later wins. The caller lets the
     * command line's own --mca and -x win over them.
     *
     * @param paths separated by commas
     */
    public static Map<String, String> read(String paths) throws LaunchException {
        return read(paths, SiteEnvironment.inherited(), Notes::print);
    }

    static Map<String, String> read(String paths, Map<String, String> inherited, Consumer<String> notes)
            throws LaunchException {
        TuneFile tuning = new TuneFile(inherited, notes);
        try {
            for (String path : paths.split(",", -1)) {
                if (path.isBlank()) {
                    throw LaunchException.usage("name each tune file, as in --tune a.conf,b.conf.");
                }
                TextFile.read(path, "tune file").forEach(tuning::add);
            }
        } catch (IllegalArgumentException e) {
            throw new LaunchException(LaunchException.USAGE, String.valueOf(e.getMessage()));
        }
        return tuning.variables;
    }

    private void add(TextFile.Line line) {
        if (!line.text().startsWith("-")) {
            Assignment assignment = Assignment.of(line);
            setParameter(line, assignment.name(), assignment.value());
            return;
        }
        Deque<String> words = LineWords.of(line);
        while (!words.isEmpty()) {
            switch (words.removeFirst()) {
                case "-mca", "--mca" -> setParameter(line, next(words, line), next(words, line));
                case "-x", "--x" -> export(line, next(words, line));
                default -> throw line.refuse(SYNTAX);
            }
        }
    }

    /** Without a value there is nothing to do, since the PEs inherit every variable. */
    private void export(TextFile.Line line, String assignment) {
        String[] sides = assignment.split("=", 2);
        if (!Assignment.isName(sides[0]) || assignment.contains("\0")) {
            throw line.refuse("write -x NAME or -x NAME=VALUE.");
        } else if (sides.length == 2) {
            variables.put(sides[0], sides[1]);
        }
    }

    private void setParameter(TextFile.Line line, String name, String value) {
        if (!Assignment.isName(name) || value.contains("\0")) {
            throw line.refuse(SYNTAX);
        }
        Parameters.check(line, name, value);
        // As in Open MPI, a variable wins over a tune file.
        for (String prefix : List.of(Parameters.OWN_PREFIX, Parameters.ENVIRONMENT_PREFIX)) {
            String stronger = inherited.get(prefix + name);
            if (stronger != null && !stronger.equals(value)) {
                notes.accept(
                        line.place() + " is not followed, since " + prefix + name + " is set. Unset it, or use --mca.");
                return;
            } else if (stronger != null) {
                break;
            }
        }
        variables.putAll(Parameters.variablesFor(name, value, line.place()));
    }

    private static String next(Deque<String> words, TextFile.Line line) {
        if (words.isEmpty() || words.getFirst().matches("--?(mca|x)")) {
            throw line.refuse(SYNTAX);
        }
        return words.removeFirst();
    }
}
