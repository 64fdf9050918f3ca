package dev.jshmem.buildtools;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.ModifiersTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.PrimitiveTypeTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.JavacTask;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.lang.model.element.Modifier;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/** Writes the record of a release's API: its sources without comments, annotations, bodies and hidden members. */
public final class ApiStubs {
    private static final String INDENT = "    ";

    private ApiStubs() {}

    /** Takes the directory to write to, and then the source files. */
    public static void main(String[] arguments) throws IOException {
        for (String name : List.of(arguments).subList(1, arguments.length)) {
            Path source = Path.of(name);
            CompilationUnitTree unit = parse(Files.readString(source));
            String stub = stub(unit);
            if (!stub.isEmpty()) {
                Path directory = Path.of(
                        arguments[0], String.valueOf(unit.getPackageName()).replace('.', '/'));
                Files.writeString(Files.createDirectories(directory).resolve(source.getFileName()), stub);
            }
        }
    }

    static CompilationUnitTree parse(String source) throws IOException {
        var file = SimpleJavaFileObject.forSource(URI.create("string:///Source.java"), source);
        var task =
                (JavacTask) ToolProvider.getSystemJavaCompiler().getTask(null, null, null, null, null, List.of(file));
        return task.parse().iterator().next();
    }

    /** Empty if the file has no public type. */
    static String stub(CompilationUnitTree unit) {
        StringBuilder types = new StringBuilder();
        for (Tree declaration : unit.getTypeDecls()) {
            if (declaration instanceof ClassTree type && isVisible(type.getModifiers(), false)) {
                types.append(type(type));
            }
        }
        String body = types.toString().replaceAll("@\\w+\\s*", "");
        String imports = unit.getImports().stream()
                .filter(line -> Pattern.compile(
                                "\\b" + ((MemberSelectTree) line.getQualifiedIdentifier()).getIdentifier() + "\\b")
                        .matcher(body)
                        .find())
                .map(Tree::toString)
                .collect(Collectors.joining());
        return body.isEmpty()
                ? ""
                : "package " + unit.getPackageName() + ";\n\n" + imports + (imports.isEmpty() ? "" : "\n") + body;
    }

    private static String type(ClassTree type) {
        boolean inInterface = type.getKind() == Tree.Kind.INTERFACE;
        List<VariableTree> fields = type.getMembers().stream()
                .filter(VariableTree.class::isInstance)
                .map(VariableTree.class::cast)
                .toList();
        StringBuilder members = new StringBuilder();
        if (type.getKind() == Tree.Kind.ENUM) {
            List<String> constants = fields.stream()
                    .filter(field -> isEnumConstant(field, type))
                    .map(field -> field.getName().toString())
                    .toList();
            members.append(String.join(",\n", constants)).append(";\n");
        }
        for (Tree member : type.getMembers()) {
            members.append(
                    switch (member) {
                        case ClassTree nested when isVisible(nested.getModifiers(), inInterface) -> type(nested);
                        case VariableTree field
                        when isVisible(field.getModifiers(), inInterface) && !isEnumConstant(field, type) ->
                            field(field);
                        case MethodTree method when method.getReturnType() == null -> constructor(method, type);
                        case MethodTree method when isVisible(method.getModifiers(), inInterface) -> method(method);
                        default -> "";
                    });
        }
        List<VariableTree> components = fields.stream()
                .filter(field -> !field.getModifiers().getFlags().contains(Modifier.STATIC))
                .toList();
        return modifiers(type.getModifiers())
                + switch (type.getKind()) {
                    case INTERFACE -> "interface ";
                    case ENUM -> "enum ";
                    case RECORD -> "record ";
                    default -> "class ";
                }
                + type.getSimpleName()
                + list("<", type.getTypeParameters(), ">")
                + (type.getKind() == Tree.Kind.RECORD ? parameters(components) : "")
                + (type.getExtendsClause() == null ? "" : " extends " + type.getExtendsClause())
                + list(inInterface ? " extends " : " implements ", type.getImplementsClause(), "")
                + list(" permits ", type.getPermitsClause(), "")
                + " {\n" + members.toString().indent(INDENT.length()) + "}\n";
    }

    private static boolean isEnumConstant(VariableTree field, ClassTree owner) {
        return owner.getKind() == Tree.Kind.ENUM
                && field.getInitializer() instanceof NewClassTree creation
                && owner.getSimpleName().contentEquals(creation.getIdentifier().toString());
    }

    private static String field(VariableTree field) {
        boolean constant =
                field.getInitializer() instanceof LiteralTree || field.getType() instanceof PrimitiveTypeTree;
        return modifiers(field.getModifiers()) + field.getType() + " " + field.getName() + " = "
                + (constant ? field.getInitializer() : "null") + ";\n";
    }

    /** A hidden constructor stays, since the class would otherwise gain a public one. */
    private static String constructor(MethodTree constructor, ClassTree owner) {
        if (owner.getKind() != Tree.Kind.CLASS) {
            return "";
        } else if (!isVisible(constructor.getModifiers(), false)) {
            return "private " + owner.getSimpleName() + "() {}\n";
        }
        String superCall = owner.getExtendsClause() == null ? "" : " super((String) null); ";
        return modifiers(constructor.getModifiers()) + owner.getSimpleName() + parameters(constructor.getParameters())
                + list(" throws ", constructor.getThrows(), "") + " {" + superCall + "}\n";
    }

    private static String method(MethodTree method) {
        return modifiers(method.getModifiers()) + list("<", method.getTypeParameters(), "> ") + method.getReturnType()
                + " " + method.getName() + parameters(method.getParameters()) + list(" throws ", method.getThrows(), "")
                + (method.getBody() == null ? ";\n" : " { throw null; }\n");
    }

    /** Only a variable's own text tells {@code int...} from {@code int[]}. */
    private static String parameters(List<? extends VariableTree> parameters) {
        return parameters.stream()
                .map(each -> (each.toString().contains("...")
                                ? each.getType().toString().replaceFirst("\\[]$", "...")
                                : each.getType())
                        + " " + each.getName())
                .collect(Collectors.joining(", ", "(", ")"));
    }

    private static boolean isVisible(ModifiersTree modifiers, boolean inInterface) {
        Set<Modifier> flags = modifiers.getFlags();
        return inInterface
                ? !flags.contains(Modifier.PRIVATE)
                : flags.contains(Modifier.PUBLIC) || flags.contains(Modifier.PROTECTED);
    }

    private static String modifiers(ModifiersTree modifiers) {
        return modifiers.getFlags().stream().map(flag -> flag + " ").collect(Collectors.joining());
    }

    private static String list(String before, List<? extends Tree> items, String after) {
        return items.isEmpty()
                ? ""
                : items.stream().map(Tree::toString).collect(Collectors.joining(", ", before, after));
    }
}
