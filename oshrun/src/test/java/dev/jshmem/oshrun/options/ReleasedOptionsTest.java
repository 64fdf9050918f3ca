package dev.jshmem.oshrun.options;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.oshrun.base.LaunchException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

/** Every option of oshrun in the lists of {@code released/} is still understood. */
class ReleasedOptionsTest {
    @ParameterizedTest
    @CsvFileSource(files = "../released/oshrun-options.txt", delimiter = '|')
    void everySpellingNamesItsOptionAndTakesItsValues(String spellings, @Nullable String values)
            throws LaunchException {
        Option option = Option.named("-" + words(spellings).getFirst());
        for (String spelling : words(spellings)) {
            for (String dashes : List.of("-", "--")) {
                JobSpec spec = parse(dashes + spelling + (values == null ? "" : " " + values));
                assertTrue(option != null && spec.has(option), dashes + spelling);
            }
        }
    }

    @ParameterizedTest
    @CsvFileSource(files = "../released/oshrun-values.txt", delimiter = '|')
    void everyValueIsTaken(String option, String values) throws LaunchException {
        for (String value : words(values)) {
            assertTrue(parse(option + " " + value).has(Option.named(option)));
            assertTrue(parse(option + "=" + value).has(Option.named(option)));
        }
    }

    @ParameterizedTest
    @CsvFileSource(files = "../released/oshrun-jvm-options.txt", delimiter = '|')
    void everyJvmOptionIsPassedOn(String option) throws LaunchException {
        assertEquals(List.of(option), parse(option).parts().getFirst().jvmOptions());
    }

    /** Also checks that the options took all their words and no more. */
    private static JobSpec parse(String options) throws LaunchException {
        List<String> arguments = new ArrayList<>(words(options));
        arguments.add("program");
        JobSpec spec = ArgumentParser.parse(arguments);
        assertEquals(List.of("program"), spec.parts().getFirst().words(), options);
        return spec;
    }

    private static List<String> words(String text) {
        return List.of(text.split(" ", -1));
    }
}
