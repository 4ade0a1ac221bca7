//! The public types implement `Problem`, so that an outside engine can be added to them. Their plans do the work.

macro_rules! delegate {
    ($public:ty: $case:ty => $answer:ty, to $planned:ty) => {
        impl statewalk::Problem for $public {
            type Case = $case;
            type Answer = $answer;

            fn about() -> About {
                <$planned>::about()
            }

            fn read(input: &mut impl Source) -> Result<$case, InputError> {
                <$planned>::read(input)
            }

            fn engines() -> Vec<Engine<Self>> {
                <$planned>::engines().into_iter().map(|engine| engine.adapt(|_, answer| answer)).collect()
            }

            fn model<'a>(case: &'a $case, model: &mut statewalk::Model<'a>) {
                <$planned>::model(case, model);
            }

            fn replay(case: &$case, answer: &$answer, film: &mut Film) {
                <$planned>::replay(case, answer, film);
            }
        }
    };
}

pub(super) use delegate;
