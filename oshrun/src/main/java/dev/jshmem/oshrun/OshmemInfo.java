package dev.jshmem.oshrun;

import dev.jshmem.btl.Availability;
import dev.jshmem.btl.TransportProvider;
import dev.jshmem.linux.Machine;
import dev.jshmem.linux.Platform;
import dev.jshmem.mca.Parameter;
import dev.jshmem.mca.Parameters;
import dev.jshmem.mca.Spelling;
import dev.jshmem.oshrun.base.LaunchException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;

/** What bin/oshmem_info prints: the version, which transports work on this machine, and the parameters. */
public final class OshmemInfo {
    private static final String USAGE = """
            Usage: oshmem_info [--transports] [--params] [WORD]...
            Says which transports work on this machine, why not and what to do, and lists the parameters with the
            values that variables and parameter files give them, and where each value comes from.

              --transports  only the transports
              --params      only the parameters
              WORD          only the parameters whose names contain one of these, such as tcp
              --version     only the version
            """;

    /** Those of Open MPI's program that ask for more, which is what there is anyway. */
    private static final List<String> IDLE_OPTIONS = List.of("all", "a");

    private OshmemInfo() {}

    public static void main(String[] arguments) {
        Platform.exitIfUnsupported("oshmem_info");
        try {
            System.out.print(text(List.of(arguments)));
        } catch (IllegalArgumentException e) {
            System.err.println("oshmem_info: " + e.getMessage());
            System.exit(LaunchException.USAGE);
        }
    }

    private static String text(List<String> arguments) {
        Set<String> options = new HashSet<>();
        List<String> words = new ArrayList<>();
        for (String argument : arguments) {
            if (argument.startsWith("-")) {
                options.add(option(argument));
            } else {
                words.add(argument);
            }
        }
        if (options.contains("help") || options.contains("version")) {
            return options.contains("help") ? USAGE : Oshrun.version() + "\n";
        }
        Parameters parameters = Parameters.resolve(Map.of());
        boolean someParameters = options.contains("params") || !words.isEmpty();
        StringBuilder text = new StringBuilder(
                Oshrun.version() + ", on " + Machine.hostName() + " with JDK " + Runtime.version() + "\n");
        if (options.contains("transports") || !someParameters) {
            text.append("\nTransports, the preferred first:\n").append(transports(parameters));
        }
        if (someParameters || !options.contains("transports")) {
            text.append("\nParameters, for --mca NAME VALUE, JSHMEM_MCA_NAME, -Dshmem.NAME or a parameter file:\n")
                    .append(parameters.describe(chosen(words)).indent(2));
            parameters.notes().forEach(note -> text.append("\nNote: " + note + "\n"));
        }
        return text.toString();
    }

    private static String option(String argument) {
        String name =
                argument.replaceFirst("^--?", "").replaceFirst("^h$", "help").replaceFirst("^param$", "params");
        List<String> known = List.of("transports", "params", "version", "help");
        if (!known.contains(name) && !IDLE_OPTIONS.contains(name)) {
            throw new IllegalArgumentException("there is no option '" + argument + "'."
                    + Spelling.suggestion(
                            "--" + name, known.stream().map("--"::concat).toList())
                    + " See oshmem_info --help.");
        }
        return name;
    }

    private static List<Parameter> chosen(List<String> words) {
        for (String word : words) {
            if (Parameter.keys().stream().noneMatch(key -> key.contains(word))) {
                throw new IllegalArgumentException(
                        "no parameter's name contains '" + word + "'." + Spelling.suggestion(word, Parameter.keys()));
            }
        }
        return Arrays.stream(Parameter.values())
                .filter(parameter -> words.isEmpty() || words.stream().anyMatch(parameter.key()::contains))
                .toList();
    }

    /** A transport's optional mechanisms stand indented below it. */
    private static String transports(Parameters parameters) {
        List<TransportProvider> providers = new ArrayList<>();
        ServiceLoader.load(TransportProvider.class).forEach(providers::add);
        providers.sort(Comparator.comparingInt(TransportProvider::priority).reversed());
        StringBuilder text = new StringBuilder();
        for (TransportProvider provider : providers) {
            List<Availability> findings = provider.probe(parameters);
            String name = provider.names().getFirst();
            if (findings.isEmpty()) {
                text.append("  %-8s cannot be tried outside a job\n".formatted(name));
            }
            for (Availability finding : findings) {
                text.append("  %-8s %s: %s\n"
                        .formatted(
                                (finding.subject().equals(name) ? "" : "  ") + finding.subject(),
                                finding.works() ? "works" : "does not work",
                                finding.detail()));
            }
        }
        return text.toString();
    }
}
