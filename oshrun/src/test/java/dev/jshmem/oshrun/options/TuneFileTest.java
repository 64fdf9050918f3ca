package dev.jshmem.oshrun.options;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jshmem.mca.Parameter;
import dev.jshmem.mca.Parameters;
import dev.jshmem.oshrun.base.LaunchException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TuneFileTest {
    private final List<String> notes = new ArrayList<>();

    @TempDir
    Path directory;

    @Test
    void bothSyntaxesAreReadAndTheLastValueWins() throws IOException, LaunchException {
        String first = write("a", "-x A=1 -mca btl vader -x PATH\n--mca pml \"ob1\" -x B='two # words' # why\n");
        String second = write("b", "# title\nbtl = tcp,self\n-x A=x=y\n");
        Map<String, String> variables = TuneFile.read(first + "," + second, Map.of(), notes::add);
        Parameters parameters = Parameters.resolve(Map.of(), new Properties(), variables);
        assertEquals("btl is 'tcp,self' (from " + second + ", line 2)", parameters.statement(Parameter.BTL));
        variables.keySet().removeIf(name -> name.startsWith("JSHMEM_"));
        assertEquals(
                Map.of("A", "x=y", "B", "two # words", "OMPI_MCA_pml", "ob1", "OMPI_MCA_btl", "tcp,self"), variables);
        assertEquals(List.of(), notes);
    }

    @Test
    void aVariableWinsWithANote() throws IOException, LaunchException {
        String file = write("a", "btl = tcp\n");
        assertEquals(Map.of(), TuneFile.read(file, Map.of("OMPI_MCA_btl", "^tcp"), notes::add));
        assertEquals(
                List.of(file + ", line 1 is not followed, since OMPI_MCA_btl is set. Unset it, or use --mca."), notes);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --mca btl               | write NAME = VALUE, or
            --mca btl -x A=1        | write NAME = VALUE, or
            --mca btl tcp, self     | write NAME = VALUE, or
            -np 4                   | write NAME = VALUE, or
            --mca btl "tcp          | a quote is not closed
            -x 1A=b                 | write -x NAME or
            --mca chek 1            | there is no parameter 'chek'. Did you mean check?
            symmetric_size = lots   | write a number of bytes
            btl tcp                 | write one NAME = VALUE
            """)
    void aBadLineIsRefused(String line, String problem) throws IOException {
        String file = write("a", "\n" + line);
        LaunchException refusal = assertThrows(LaunchException.class, () -> TuneFile.read(file));
        assertEquals(LaunchException.USAGE, refusal.status());
        assertTrue(
                refusal.getMessage().startsWith(file + ", line 2, '" + line + "': " + problem), refusal.getMessage());
    }

    private String write(String name, String text) throws IOException {
        return Files.writeString(directory.resolve(name), text).toString();
    }
}
