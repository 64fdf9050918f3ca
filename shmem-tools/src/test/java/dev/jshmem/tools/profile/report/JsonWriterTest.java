package dev.jshmem.tools.profile.report;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class JsonWriterTest {
    @Test
    void aSurrogateIsNeverEscapedAndHalfAPairIsReplaced() {
        String rocket = Character.toString(0x1F680);
        String text = rocket.charAt(1) + rocket + "<" + rocket.charAt(0);
        assertEquals("\"?" + rocket + "\\u003c?\"", new JsonWriter().value(text).toString());
    }

    @Test
    void thousandthsAreExact() {
        JsonWriter json = new JsonWriter().open('[').thousandths(7).thousandths(86_400_000_000_050L);
        assertEquals("[0.007,86400000000.050]", json.close(']').toString());
    }
}
