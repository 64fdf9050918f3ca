package dev.jshmem.oshrun.options;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertLinesMatch;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.oshrun.base.LaunchException;
import dev.jshmem.oshrun.testing.Launch;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArgumentParserTest {
    @Test
    void optionsEndAtTheProgram() throws LaunchException {
        JobSpec spec = parse("-n 3 -mca btl ^tcp -Xmx1g --add-modules m -cp lib Main -np 9");
        assertEquals(3, spec.pes().orElseThrow());
        assertEquals("^tcp", spec.environment().get("OMPI_MCA_btl"));
        assertEquals(
                new ProgramSpec(
                        OptionalInt.of(3),
                        spec.parts().getFirst().hosts(),
                        Map.of(),
                        null,
                        List.of("-Xmx1g", "--add-modules=m"),
                        "lib",
                        false,
                        List.of("Main", "-np", "9")),
                spec.parts().getFirst());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -np 0 a          | from 1 to 1048576, not '0'
            -np 1048577 a    | not '1048577'
            --host a,,b c    | '' is not a host
            -np App.java     | not 'App.java'
            -np              | -np needs a number
            -np 2            | name a program
            --mca btl        | --mca needs a name and a value
            --mca btl=self a | 'btl=self' is no parameter name
            --bind-to sockt a | Did you mean socket?
            --bind-to core:x a | no modifier 'x'
            --map-by ppr:2 a | a number and a unit
            --map-by slot:PE=0 a | not '0'
            --tag-ouput a    | Did you mean --tag-output?
            -timout 3 a      | Did you mean --timeout?
            --timeout soon a | not 'soon'
            --hold=yes a     | takes no value
            --stdin -1 a     | all or none
            --debug 3-1 a    | not '3'
            -x =1 a          | no variable's name
            -np 1 a : b      | needs its own -np
            -np 1 a :        | needs its own -np
            --diagnose a     | runs a program of its own
            -N 0 a           | not '0'
            -N 2 --map-by ppr:1:socket a | Leave one out
            --map-by rankfile a | needs its file
            --map-by node:file=f a | would ignore the file f
            --map-by l2cache a | that cache is a core's
            --rank-by socket a | needs --map-by with the same unit
            --rank-by span a | --rank-by span is not offered
            --bind-to cpu-list:ordered a | needs the list
            --cpu-set 3-1 a  | '3-1' is not a list of cores
            -rf f --map-by :PE=2 a | a rankfile gives each PE its cores
            --output xml a   | --output has no 'xml' here
            --pernode=2 a    | takes no value
            --app f a        | not on the command line
            --fast a         | no option '--fast'
            """)
    void mistakesAreNamed(String arguments, String message) {
        LaunchException refusal = assertThrows(LaunchException.class, () -> parse(arguments));
        assertTrue(refusal.getMessage().contains(message), refusal.getMessage());
    }

    @Test
    void everyOptionOfTheHelpIsKnownWithOneDashOrTwo() {
        for (Option option : Option.values()) {
            String bare = option.toString().replaceFirst("^--?", "");
            assertEquals(option, Option.named("-" + bare));
            assertEquals(option, Option.named("--" + bare));
            assertTrue(Option.help().contains("\n  " + option), bare);
        }
    }

    /** A script may be corrected as suggested, so a name that means something else must not be. */
    @ParameterizedTest
    @CsvSource({
        "--nooversubscibe,--nooversubscribe",
        "--no-oversubscribe,--nooversubscribe",
        "--oversubscibe,--oversubscribe",
        "--npernod,--npernode",
        "--by-node,--bynode",
        "--npercore,",
        "--notag-output,",
        "--nohold,",
        "--local,",
        "--map,",
        "-M,",
        "-nn,"
    })
    void aSuggestionKeepsTheMeaning(String typed, @Nullable String meant) {
        assertEquals(meant == null ? "" : " Did you mean " + meant + "?", Option.suggestion(typed));
    }

    @Test
    void whatIsNotFollowedGetsANote() throws LaunchException {
        JobSpec spec = ArgumentParser.parse(
                List.of("--map-by node -np 1 a : --map-by slot -np 1 b".split(" ", -1)),
                Map.of("OMPI_MCA_hwloc_base_binding_policy", "l1cache", "OMPI_MCA_rmaps_dist_device", "mlx5_0"));
        assertLinesMatch(
                List.of(
                        "--map-by is for all programs, so 'slot' counts and not 'node'.*",
                        "OMPI_MCA_hwloc_base_binding_policy is not followed: .*not 'l1cache'.*",
                        "OMPI_MCA_rmaps_dist_device is not followed.*"),
                spec.notes());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            hwloc_base_binding_policy   | none     | a                   | --bind-to=none     | taking
            hwloc_base_binding_policy   | none     | --map-by slot:PE=1 a | --map-by=slot:PE=1 |
            rmaps_base_bynode           | enabled  | a                   | --map-by=node      | taking
            rmaps_base_bynode           | disabled | a                   |                    |
            rmaps_base_no_oversubscribe | 1        | a                   |                    | is not followed
            hwloc_base_cpu_set          | 8-15     | a                   |                    | is not followed
            rmaps_ppr_n_pernode         | 1        | --map-by slot a     | --map-by=slot      |
            """)
    void anInheritedParameterChoosesAPolicyButNoLimit(
            String name, String value, String arguments, @Nullable String options, @Nullable String note)
            throws LaunchException {
        JobSpec spec = ArgumentParser.parse(List.of(arguments.split(" ", -1)), Map.of("OMPI_MCA_" + name, value));
        assertEquals(
                options == null ? List.of() : List.of(options), spec.binding().words());
        assertLinesMatch(note == null ? List.of() : List.of(".*" + note + ".*"), spec.notes());
    }

    @Test
    void openMpisListOfVariablesIsExported() throws LaunchException {
        assertEquals(
                Map.of("A", "1", "B", "2"),
                parse("--mca mca_base_env_list A=1;B=2 a").environment());
    }

    @Test
    void debuggedPesAddUp() throws LaunchException {
        DebugSpec chosen = parse("--debug 0,2-3 --debug 5 a").debugging();
        assertEquals(
                List.of(0, 2, 3, 5),
                IntStream.range(0, 8).filter(chosen::includes).boxed().toList());
        assertTrue(parse("--debug 1,all a").debugging().includes(7));
        assertFalse(parse("a").debugging().includes(0));
    }

    @Test
    void theManualHasEveryOption() throws IOException {
        String manual = Files.readString(Launch.checkout().resolve("docs/oshrun.md"));
        for (Option option : Option.values()) {
            assertTrue(manual.contains("`" + option), option.toString());
        }
    }

    @Test
    void aColonSeparatesProgramsUnlessOptionsWereEnded() throws LaunchException {
        JobSpec spec = parse("-x A=1=2 --np=1 a 1 : -x B= -np 2 -ea -jar -- b.jar : 2");
        assertEquals(3, spec.pes().orElseThrow());
        assertEquals(Map.of("A", "1=2"), spec.environment());
        assertEquals(
                List.of(List.of("a", "1"), List.of("b.jar", ":", "2")),
                spec.parts().stream().map(ProgramSpec::words).toList());
        assertEquals(Map.of("B", ""), spec.parts().getLast().environment());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --mca btl_tcp_if_includ lo a | no parameter 'btl_tcp_if_includ'. Did you mean btl_tcp_if_include?
            --mca symetric_size 1G a     | Did you mean symmetric_size?
            --mca colour red a           | no parameter 'colour'. oshmem_info lists them.
            -Dshmem.check=perhaps a      | shmem.check is 'perhaps'
            """)
    void aBadParameterIsRefused(String arguments, String message) {
        LaunchException refusal =
                assertThrows(LaunchException.class, () -> new ParameterCheck(parse(arguments), Map.of()));
        assertTrue(refusal.getMessage().contains(message), refusal.getMessage());
    }

    @Test
    void openMpisParametersGetOneNoteUnlessItsLauncherMayWantThem() throws LaunchException {
        ParameterCheck check = new ParameterCheck(
                parse("--mca pml ob1 --mca mtl ^ofi --mca btl_openib_allow_ib 1 --mca btl tcp a"),
                Map.of("OMPI_MCA_plm_rsh_agent", "ssh"));
        assertEquals(
                List.of("ignoring Open MPI's parameters, which mean nothing here: btl_openib_allow_ib, mtl,"
                        + " plm_rsh_agent, pml."),
                check.notes(false));
        assertEquals(List.of(), check.notes(true));
    }

    @Test
    void aSlipInAVariableOrAPropertyGetsANote() throws LaunchException {
        String notes = new ParameterCheck(parse("-x UNSET -Dshmem.chek=1 a"), Map.of("OMPI_MCA_profil", "1"))
                .notes(false)
                .toString();
        for (String wanted : List.of("Did you mean check?", "Did you mean profile?", "UNSET, which is not set")) {
            assertTrue(notes.contains(wanted), notes);
        }
    }

    private static JobSpec parse(String arguments) throws LaunchException {
        return ArgumentParser.parse(List.of(arguments.split(" ", -1)));
    }
}
