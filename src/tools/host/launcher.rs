//! What `mpirun` or `srun` has told this process of its siblings.

/// This process is one of several that were started together.
pub(crate) struct Copies {
    pub(crate) count: usize,
    pub(crate) is_first: bool,
    /// The variable that gives their number.
    pub(crate) source: &'static str,
}

fn number(variable: &str) -> Option<usize> {
    std::env::var(variable).ok()?.parse().ok()
}

/// The variables for their number and for this one's place: of Open MPI, of MPICH and its relatives, and of `srun`.
const VARIABLES: [(&str, &str); 3] = [
    ("OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK"),
    ("PMI_SIZE", "PMI_RANK"),
    ("SLURM_STEP_NUM_TASKS", "SLURM_PROCID"),
];

fn copies_by(&(source, place): &(&'static str, &str)) -> Option<Copies> {
    Some(Copies { count: number(source)?, is_first: number(place).is_none_or(|place| place == 0), source })
}

/// By the innermost launcher.
pub(crate) fn copies() -> Option<Copies> {
    VARIABLES.iter().find_map(copies_by).filter(|copies| copies.count > 1)
}

/// The most tasks that a launcher has started, or that Slurm has been asked for.
pub(crate) fn tasks() -> Option<Copies> {
    let of_job = copies_by(&("SLURM_NTASKS", "SLURM_PROCID"));
    let most =
        VARIABLES.iter().filter_map(copies_by).chain(of_job).reduce(|a, b| if b.count > a.count { b } else { a })?;
    Some(Copies { is_first: copies().is_none_or(|copies| copies.is_first), ..most })
}
