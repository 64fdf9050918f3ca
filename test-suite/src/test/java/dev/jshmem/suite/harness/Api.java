package dev.jshmem.suite.harness;

import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Calls the API by name, so that one test serves all six typed arrays, and a program can be data. */
public final class Api {
    private static final Map<List<Object>, Method> OVERLOADS = new ConcurrentHashMap<>();

    private Api() {}

    /** Picks the overload by the arguments' classes. An Integer also serves as a long. */
    public static Object call(Object receiver, String name, Object... arguments) {
        List<Object> signature = new ArrayList<>(List.of(receiver.getClass(), name));
        for (Object argument : arguments) {
            signature.add(argument.getClass());
        }
        return invoke(OVERLOADS.computeIfAbsent(signature, _ -> find(receiver, name, arguments)), receiver, arguments);
    }

    /** Lets the method's own exception out. */
    public static Object invoke(Method method, Object receiver, Object... arguments) {
        try {
            method.setAccessible(true); // checks and their helpers are private to their packages
            return method.invoke(receiver, arguments);
        } catch (InvocationTargetException e) {
            switch (e.getCause()) {
                case RuntimeException unchecked -> throw unchecked;
                case Error error -> throw error;
                default -> throw new AssertionError(method.getName() + " failed", e.getCause());
            }
        } catch (IllegalAccessException e) {
            throw new LinkageError("cannot call " + method, e);
        }
    }

    private static Method find(Object receiver, String name, Object[] arguments) {
        return supertypes(receiver.getClass())
                .filter(type -> type.getPackageName().equals("dev.jshmem")
                        || type.getPackageName().equals("dev.jshmem.global")
                        || type.getPackageName().startsWith("dev.jshmem.suite"))
                .flatMap(type -> Arrays.stream(type.getDeclaredMethods()))
                .filter(method -> method.getName().equals(name) && !Modifier.isPrivate(method.getModifiers()))
                .filter(method -> accepts(method.getParameterTypes(), arguments))
                .findFirst()
                .orElseThrow(() -> new AssertionError("the API has no " + name + Arrays.toString(arguments)));
    }

    private static Stream<Class<?>> supertypes(Class<?> type) {
        Stream<Class<?>> parents =
                Stream.concat(Arrays.stream(type.getInterfaces()), Stream.ofNullable(type.getSuperclass()));
        return Stream.concat(Stream.of(type), parents.flatMap(Api::supertypes));
    }

    private static boolean accepts(Class<?>[] parameters, Object[] arguments) {
        boolean fits = parameters.length == arguments.length;
        for (int i = 0; fits && i < parameters.length; i++) {
            fits = MethodType.methodType(parameters[i]).wrap().returnType().isInstance(arguments[i])
                    || (parameters[i] == long.class && arguments[i] instanceof Integer);
        }
        return fits;
    }
}
