package dev.jshmem.buildtools;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class ApiStubsTest {
    @Test
    void keepsOnlyWhatAProgramCanUse() throws IOException {
        String source = """
                package p;
                import java.util.List;
                import java.util.Map;
                /** A comment. */
                public interface A<T> extends AutoCloseable {
                    int LIMIT = 3;
                    default @Nullable List<T> all(int... pes) throws Exception { return hidden(Map.of()); }
                    private List<T> hidden(Map<T, T> map) { return null; }
                    enum Kind { ONE(1), TWO(2); Kind(int number) {} }
                    record Pair(int x, long[] y) { public Pair { check(x); } }
                }
                """;
        assertEquals("""
                package p;

                import java.util.List;

                public interface A<T> extends AutoCloseable {
                    int LIMIT = 3;
                    default List<T> all(int... pes) throws Exception { throw null; }
                    enum Kind {
                        ONE,
                        TWO;
                    }
                    record Pair(int x, long[] y) {
                    }
                }
                """, ApiStubs.stub(ApiStubs.parse(source)));
    }

    @Test
    void aHiddenTypeHasNoStub() throws IOException {
        assertEquals("", ApiStubs.stub(ApiStubs.parse("package p; class A { public void f() {} }")));
    }
}
