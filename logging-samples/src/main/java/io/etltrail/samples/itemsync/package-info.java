/** An item sync in the manner of Azure Data Factory. Settings alone give each item a row in ADF_LogsRecording. */
@NullMarked
package io.etltrail.samples.itemsync;

import org.jspecify.annotations.NullMarked;
