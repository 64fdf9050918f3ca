package dev.jshmem.tools.check.agent;

import dev.jshmem.tool.CallSites;
import dev.jshmem.tools.check.watch.Locations;
import dev.jshmem.tools.check.watch.MemoryHooks;
import dev.jshmem.tools.check.watch.SyncHooks;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.util.List;
import java.util.Set;

/** Surrounds one call with its hooks. The operands wait in local variables that the method does not use. */
final class CallRewriter {
    private final ClassRewriter type;
    private final String method;
    private final int line;
    private final Invocation call;
    private final List<HookCall> accesses;
    private final SyncCalls sync;

    /** Whether the library is to know this call's line. */
    private final boolean announced;

    /** Such a call is left announced, which spares a loop a store for each. */
    private final boolean onElement;

    CallRewriter(ClassRewriter type, String method, int line, Invocation call, boolean withMemory) {
        this.type = type;
        this.method = method;
        this.line = line;
        this.call = call;
        accesses = withMemory && type.announcesLines() ? MemoryCalls.before(call) : List.of();
        sync = SyncCalls.of(call, type.facts);
        announced = type.announcesLines() && mayCallLibrary(call);
        onElement = call.owner().startsWith("dev/jshmem/Symmetric")
                && (call.name().equals("getLocal") || call.name().equals("setLocal"));
    }

    boolean hasHooks() {
        return announced || !accesses.isEmpty() || !sync.isEmpty();
    }

    void emit(CodeBuilder code, int firstFreeSlot) {
        boolean keepsOperands = !accesses.isEmpty() || !sync.isEmpty();
        List<ClassDesc> types = keepsOperands ? call.operands() : List.of();
        int[] slots = new int[types.size()];
        for (int i = types.size() - 1, slot = firstFreeSlot; i >= 0; i--) {
            TypeKind kind = TypeKind.from(types.get(i));
            slots[i] = slot;
            slot += kind.slotSize();
            // The first stays on the stack, so that the message of a NullPointerException still names it.
            (i > 0 ? code : kind.slotSize() == 1 ? code.dup() : code.dup2()).storeLocal(kind, slots[i]);
        }
        HookCall.Operands operands = new HookCall.Operands() {
            @Override
            public TypeKind load(int index) {
                TypeKind kind = TypeKind.from(types.get(index));
                code.loadLocal(kind, slots[index]);
                return kind;
            }

            @Override
            public int location() {
                return type.location(method, line, false);
            }
        };
        accesses.forEach(hook -> hook.emit(code, operands));
        sync.before().forEach(hook -> hook.emit(code, operands));
        for (int i = 1; i < types.size(); i++) {
            operands.load(i);
        }
        if (announced) {
            HookCall.invoke(code.loadConstant(type.location(method, line, onElement)), MemoryHooks.class, "at");
        }
        call.emit(code);
        if (announced && !onElement) {
            HookCall.invoke(code.loadConstant(Locations.UNKNOWN), MemoryHooks.class, "at");
        }
        sync.after().forEach(hook -> hook.emit(code, operands));
        if (sync.source() >= 0) {
            code.dup();
            operands.load(sync.source());
            HookCall.invoke(code, SyncHooks.class, "derived");
        }
    }

    private static boolean mayCallLibrary(Invocation call) {
        String owner = call.owner();
        if (owner.equals("java/lang/reflect/Method") || owner.equals("java/lang/invoke/MethodHandle")) {
            return call.name().startsWith("invoke");
        }
        // These are frequent in loops and report nothing. A send needs no line either.
        return owner.startsWith("dev/jshmem/")
                && call.hasReceiver()
                && !CallSites.isProgram(owner.replace('/', '.'))
                && !Set.of("myPe", "nPes", "length", "send").contains(call.name());
    }
}
