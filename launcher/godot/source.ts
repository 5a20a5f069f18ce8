export interface InstallProgress {
  step: string;
  /** From 0 to 1 within the step; absent when its length is unknown. */
  fraction?: number;
}

export interface InstallOptions {
  onProgress?: (progress: InstallProgress) => void;
  signal?: AbortSignal;
}

/** A download source for Godot. */
export interface GodotSource {
  name: string;
  /** The name of its directory in the cache. */
  directory: string;
  /** Relative to that directory. */
  executable: string;
  /** Installs into an empty directory, which is moved afterwards. */
  install(directory: string, options: InstallOptions): Promise<void>;
}
