package dev.jshmem.suite;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.jshmem.suite.harness.Launcher;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** No module imports one above it or a sibling transport. The API imports nothing, and anyone may import it. */
class ModuleOrderTest {
    private static final String[] API = {"dev.jshmem", "dev.jshmem.spi"};

    /** From the top down. The packages of one row do not know each other. */
    private static final List<List<String>> LAYERS = List.of(
            List.of("oshrun.."),
            List.of("tools.."),
            List.of("runtime.."),
            List.of("spml.."),
            List.of("btl.shm..", "btl.tcp..", "btl.verbs.."),
            List.of("btl"),
            List.of("knem.."),
            List.of("bootstrap.."),
            List.of("mca.."),
            List.of("linux.."));

    private static JavaClasses product;

    /** From the checkout, so that a new module is covered without being a dependency of this one. */
    @BeforeAll
    static void importModules() throws IOException {
        try (Stream<Path> modules = Files.list(Launcher.CHECKOUT)) {
            product = new ClassFileImporter()
                    .importPaths(
                            modules.filter(module -> Files.exists(module.resolve("src/main/java/module-info.java")))
                                    .map(module -> module.resolve("target/classes"))
                                    .filter(Files::isDirectory)
                                    .toList());
        }
        assertTrue(product.containPackage("dev.jshmem.runtime") && product.containPackage("dev.jshmem.linux"));
    }

    @Test
    void importsPointDown() {
        for (int row = 0; row < LAYERS.size(); row++) {
            for (String layer : LAYERS.get(row)) {
                noClasses()
                        .that()
                        .resideInAPackage("dev.jshmem." + layer)
                        .should()
                        .dependOnClassesThat()
                        .resideInAnyPackage(LAYERS.subList(0, row + 1).stream()
                                .flatMap(List::stream)
                                .filter(other -> !other.equals(layer))
                                .map(other -> "dev.jshmem." + other)
                                .toArray(String[]::new))
                        .allowEmptyShould(true)
                        .check(product);
            }
        }
    }

    @Test
    void theApiNeedsOnlyTheJdk() {
        classes()
                .that()
                .resideInAnyPackage(API)
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(API[0], API[1], "java..", "org.jspecify..", "")
                .check(product);
    }

    /** Its static initializer takes a tenth of a second on JDK 25. */
    @Test
    void nothingSlowsTheStartWithBigDecimal() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.jshmem.benchmarks..")
                .should()
                .dependOnClassesThat()
                .areAssignableTo(BigDecimal.class)
                .check(product);
    }
}
