package dev.jshmem.mca;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TextFileTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void linesAreTidiedAndKeepTheirNumbers(String encoding) throws IOException {
        String text = "\uFEFF # title\r\n\r\n a\t\u00A0b # c \rd\u200B\n\uFEFFé";
        String path = Files.writeString(directory.resolve("f"), text, Charset.forName(encoding))
                .toString();
        assertEquals(
                List.of(
                        new TextFile.Line(path, 3, "a b # c"),
                        new TextFile.Line(path, 4, "d"),
                        new TextFile.Line(path, 5, "é")),
                TextFile.read(path, "hostfile"));
    }

    @Test
    void aRefusalShowsTheLineShortAndPrintable() {
        assertEquals(
                "f, line 2, '?" + "x".repeat(79) + "...': no.",
                new TextFile.Line("f", 2, "\033" + "x".repeat(500))
                        .refuse("no.")
                        .getMessage());
    }

    @Test
    void anEndlessOrMissingFileIsRefused() {
        assertEquals("the hostfile /dev/zero is too large: the limit is 4 MiB.", refusal("/dev/zero"));
        String missing = directory.resolve("none").toString();
        assertEquals("cannot read the hostfile " + missing + " (No such file or directory).", refusal(missing));
    }

    private static String refusal(String path) {
        return String.valueOf(assertThrows(IllegalArgumentException.class, () -> TextFile.read(path, "hostfile"))
                .getMessage());
    }
}
