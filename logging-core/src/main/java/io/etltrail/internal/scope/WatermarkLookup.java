package io.etltrail.internal.scope;

import io.etltrail.EtlTrailException;
import io.etltrail.Watermark;
import io.etltrail.internal.StoreNotes;
import io.etltrail.internal.store.WatermarkStore;
import io.etltrail.internal.store.WatermarkStore.Mark;

/**
 * Reads a watermark from the store and records it in the home, so that a watermark that the store has lost is not
 * mistaken for a new one.
 */
final class WatermarkLookup {

    private final TrailRuntime runtime;

    WatermarkLookup(TrailRuntime runtime) {
        this.runtime = runtime;
    }

    /**
     * Returns the watermark, and creates it if it is new. Throws if the store has lost it, or has one of another type
     * under its name.
     */
    Mark current(Watermark<?> watermark) {
        WatermarkStore store = runtime.watermarks();
        String name = watermark.name();
        StoreNotes notes = runtime.options().notes();
        if (notes.storeOfWatermark(name) != null && !store.has(name)) {
            throw new EtlTrailException(missing(watermark, notes));
        }
        String kind = watermark.first().getClass().getSimpleName();
        Mark mark = store.current(watermark, kind);
        remember(name, mark.value());
        if (!mark.kind().equals(kind)) {
            throw new EtlTrailException("The watermark '" + name + "' holds a " + mark.kind() + ", not a " + kind
                    + ". Give the new one another name.");
        }
        return mark;
    }

    void remember(String name, String value) {
        runtime.options().notes().noteWatermark(name, runtime.store().destination(), value);
    }

    private String missing(Watermark<?> watermark, StoreNotes notes) {
        String name = watermark.name();
        String here = runtime.store().destination();
        String before = notes.storeOfWatermark(name);
        String value = notes.valueOfWatermark(name);
        return "The watermark '" + name + "' was kept in " + before + " and is "
                + (here.equals(before) ? "no longer there" : "missing from " + here)
                + ", so everything would be loaded again."
                + (value == null ? "" : " This home last saw it at " + value + ".")
                + " Carry its value over, or give " + watermark.first() + " to start anew: etltrail watermark \"" + name
                + "\" --create VALUE, with this store's --home or --url.";
    }
}
