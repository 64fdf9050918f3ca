package dev.jshmem.runtime.codec;

/** An enum's constant, as its ordinal. */
final class EnumFormat extends Format {
    private final Class<?> type;
    private final Object[] constants;

    EnumFormat(Class<?> type) {
        this.type = type;
        constants = type.getEnumConstants();
    }

    @Override
    @SuppressWarnings("EnumOrdinal")
    void write(Object value, Encoder out) {
        out.writeLength(((Enum<?>) type.cast(value)).ordinal());
    }

    @Override
    Object read(Decoder in) {
        long ordinal = in.readLength();
        if (ordinal >= constants.length) {
            throw in.malformed(type.getName() + " has no constant number " + ordinal);
        }
        return constants[(int) ordinal];
    }

    @Override
    String kind() {
        return "enum of " + constants.length;
    }
}
